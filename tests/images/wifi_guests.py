"""Scripts for a booted hub with three radios: two become guests, who try to reach what they should not."""

# Worse than a card ever is: the hub has IPv6 on its Wi-Fi, and routes it. Each guest has two more addresses,
# which the other can reach only through the hub.
TWO_GUESTS_AND_A_CABLE = """
sysctl -q net.ipv6.conf.gaze0.disable_ipv6=0 net.ipv6.conf.all.forwarding=1
for address in fd42::1 fe80::1; do ip address add $address/64 dev gaze0 nodad; done
for n in 1 2; do
    ip netns add guest$n
    iw phy phy$n set netns name guest$n
    ip netns exec guest$n sysctl -q net.ipv6.conf.wlan$n.disable_ipv6=0 net.ipv6.conf.all.accept_redirects=0
    other=$((3 - n))
    ip -n guest$n -batch - <<END
link set wlan$n up
address add 10.42.0.$((n + 1))/24 dev wlan$n
address add 10.42.0.$((n + 3))/24 dev wlan$n
address add fd42::$((n + 1))/64 dev wlan$n nodad
address add fd42::$((n + 3))/64 dev wlan$n nodad
route add default via 10.42.0.1
route add default via fd42::1
route add 10.42.0.$((other + 3)) via 10.42.0.1
route add fd42::$((other + 3)) via fd42::1
END
    systemd-run --quiet --unit=guest$n --property=NetworkNamespacePath=/run/netns/guest$n \\
        /sbin/wpa_supplicant -i wlan$n -c /run/guest.conf
done
ip netns add cable
ip link add cable type veth peer name far netns cable
ip address add 192.168.9.1/24 dev cable; ip address add fd09::1/64 dev cable nodad; ip link set cable up
ip -n cable address add 192.168.9.2/24 dev far; ip -n cable address add fd09::2/64 dev far nodad
ip -n cable link set far up
"""
WAYS = {
    "guest": ("guest2", "10.42.0.3"),
    "guest-ipv6": ("guest2", "fd42::3"),
    "guest-by-the-hub": ("guest2", "10.42.0.5"),
    "guest-by-the-hub-ipv6": ("guest2", "fd42::5"),
    "cable": ("cable", "192.168.9.2"),
    "cable-ipv6": ("cable", "fd09::2"),
}
# One datagram that arrives is enough, answered or not. The receiver counts those for which nobody listens.
TRY_EVERY_WAY = """
mac=$(ip netns exec guest2 cat /sys/class/net/wlan2/address)
for to in 10.42.0.3 fd42::3; do ip -n guest1 neighbour replace $to lladdr $mac dev wlan1; done
unheard() { nsenter --net=$1 nstat -asz UdpNoPorts Udp6NoPorts | grep NoPorts; }
try() {
    before=$(unheard $2)
    ip netns exec guest1 bash -c "for _ in 1 2 3; do echo >/dev/udp/$3/9; sleep 0.5; done"
    [ "$(unheard $2)" = "$before" ] || echo $1
}
try hub /proc/1/ns/net 10.42.0.1
""" + "".join(f"try {way} /run/netns/{place} {address}\n" for way, (place, address) in WAYS.items())
