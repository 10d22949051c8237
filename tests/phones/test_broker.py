import asyncio
from dataclasses import replace

from formats.link import Publish, Received, Up
from phones.host.broker import embedded_broker
from system.mqtt import MqttLink
from tests.support.servers import connection, is_listening


def plain(port, name):
    return replace(connection(name, broker_port=port), plain_broker=True)


async def join(broker, name):
    loop, events = asyncio.get_running_loop(), asyncio.Queue()
    link = MqttLink(plain(broker, name), ["news/#"], Publish(f"news/{name}", b"gone"))
    link.start(lambda event: loop.call_soon_threadsafe(events.put_nowait, event))
    assert await events.get() == Up()
    return link, events


def test_the_embedded_broker_carries_messages_and_then_frees_its_port():
    async def story():
        async with embedded_broker() as broker:
            red, _ = await join(broker, "red")
            blue, heard = await join(broker, "blue")
            red.publish(Publish("news/today", b"hello"))
            assert await heard.get() == Received("news/today", b"hello")
            await asyncio.to_thread(red.close)
            assert await heard.get() == Received("news/red", b"gone")
            await asyncio.to_thread(blue.close)
        return broker

    assert not is_listening(asyncio.run(story()))


def test_a_class_that_arrives_together_is_let_in_and_each_gets_only_its_own_kept_message(caplog):
    async def arrive(broker, name):
        loop, events = asyncio.get_running_loop(), asyncio.Queue()
        link = MqttLink(plain(broker, name), [f"kept/{name}"], Publish("gone", b""))
        link.start(lambda event: loop.call_soon_threadsafe(events.put_nowait, event))
        return link, {await events.get(), await events.get()}

    async def story():
        async with embedded_broker() as broker:
            hub, heard = await join(broker, "hub")
            for name in names:
                hub.publish(Publish(f"kept/{name}", b"view", retain=True))
            hub.publish(Publish("news/done", b""))
            await heard.get()
            arrived = await asyncio.gather(*(arrive(broker, name) for name in names))
            for link in (hub, *(link for link, _ in arrived)):
                await asyncio.to_thread(link.close)
        return [events for _, events in arrived]

    names = [f"phone{number}" for number in range(32)]
    assert asyncio.run(story()) == [{Up(), Received(f"kept/{name}", b"view", True)} for name in names]
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
