from formats.link import Publish, Received, Up
from phones.host.switchboard import Switchboard


def line(board, name, *subscriptions):
    heard, link = [], board.link(None, subscriptions, Publish(f"up/{name}", b"gone"))
    link.start(heard.append)
    return link, heard


def test_each_hears_only_its_own_topics_and_one_that_has_closed_leaves_its_will():
    board = Switchboard()
    hub, hub_heard = line(board, "hub", "up/+")
    (red, red_heard), (_, blue_heard) = (line(board, name, f"down/{name}") for name in ("red", "blue"))
    for payload in (b"open", b"closed"):
        red.publish(Publish("up/red", payload))
        hub.publish(Publish("down/red", payload))
        red.close()
    assert hub_heard == [Up(), Received("up/red", b"open"), Received("up/red", b"gone")]
    assert (red_heard, blue_heard) == ([Up(), Received("down/red", b"open")], [Up()])
