from ifaddr import IP, Adapter

from phones.host.address import local_addresses


def adapter(name, address, nice_name=None):
    return Adapter(name, nice_name or name, [IP(address, 24, name), IP(("fe80::1", 0, 1), 64, name)])


def test_the_wifi_comes_before_cables_containers_and_vpns():
    adapters = [
        adapter("lo", "127.0.0.1"),
        adapter("docker0", "172.17.0.1"),
        adapter("vboxnet0", "192.168.56.1"),
        adapter("utun3", "10.8.0.2"),
        adapter("eth1", "169.254.3.4"),
        adapter("eth0", "192.168.0.5"),
        adapter("wlp2s0", "10.0.0.7"),
    ]
    assert [name for _, name in local_addresses(adapters)] == [
        "wlp2s0",
        "eth0",
        "vboxnet0",
        "utun3",
        "docker0",
    ]


def test_windows_names_its_virtual_adapters_in_their_descriptions():
    adapters = [
        adapter("Ethernet 2", "192.168.56.1", "VirtualBox Host-Only Ethernet Adapter"),
        adapter("Ethernet", "10.1.2.3", "Realtek PCIe GbE Family Controller"),
    ]
    assert local_addresses(adapters)[0] == ("10.1.2.3", "Ethernet")
