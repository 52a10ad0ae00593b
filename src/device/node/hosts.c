#include "device/node/hosts.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <inttypes.h>
#include <limits.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

static const char host_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@";

/* The names reach ssh, so none may look like an option. */
static situ_status split(node_hosts *hosts, arena *memory, situ_error *error)
{
    char *rest = arena_copy(memory, hosts->list, strlen(hosts->list));
    if (!rest)
        return situ_fail_memory(error);
    while (rest) {
        const char *name = strsep(&rest, ",");
        if (!*name || *name == '-' || name[strspn(name, host_letters)])
            return situ_fail(
                error, SITU_INVALID,
                "hosts are names or IPv4 addresses with commas between them, and '%s' is neither", name);
        if (hosts->name_count == NODE_LIMIT)
            return situ_fail(error, SITU_LIMIT, "there are at most %d hosts", NODE_LIMIT);
        hosts->names[hosts->name_count++] = name;
    }
    return SITU_OK;
}

situ_status node_hosts_parse(const device_options *options, arena *memory, node_hosts *out, situ_error *error)
{
    *out = (node_hosts){.list = options->hosts ? options->hosts : "localhost"};
    SITU_TRY(split(out, memory, error));
    out->node_count = options->count ? options->count : out->name_count;
    if (out->node_count > NODE_LIMIT)
        return situ_fail(error, SITU_LIMIT, "the count of nodes is at most %d, not %" PRIu32, NODE_LIMIT,
                         out->node_count);
    if (out->node_count < out->name_count)
        return situ_fail(error, SITU_INVALID,
                         "a count of %" PRIu32 " leaves some of the %" PRIu32 " hosts without a node",
                         out->node_count, out->name_count);
    return SITU_OK;
}

/* With or without its domain. */
static bool is_own_name(const char *name)
{
    char own[HOST_NAME_MAX + 1] = "";
    gethostname(own, sizeof own - 1);
    size_t length = strlen(name);
    return strcasecmp(name, "localhost") == 0 ||
           (strncasecmp(name, own, length) == 0 && (own[length] == '\0' || own[length] == '.'));
}

static bool is_same_address(const struct sockaddr *one, const struct sockaddr *other)
{
    if (!one || one->sa_family != other->sa_family)
        return false;
    if (one->sa_family == AF_INET)
        return ((const struct sockaddr_in *)one)->sin_addr.s_addr ==
               ((const struct sockaddr_in *)other)->sin_addr.s_addr;
    return IN6_ARE_ADDR_EQUAL(&((const struct sockaddr_in6 *)one)->sin6_addr,
                              &((const struct sockaddr_in6 *)other)->sin6_addr);
}

static bool is_of_an_interface(const struct sockaddr *address)
{
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0)
        return false;
    const struct ifaddrs *each = interfaces;
    while (each && !is_same_address(each->ifa_addr, address))
        each = each->ifa_next;
    bool is_found = each != NULL;
    freeifaddrs(interfaces);
    return is_found;
}

static bool is_loopback(const struct sockaddr *address)
{
    return address->sa_family == AF_INET &&
           ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
               IN_LOOPBACKNET;
}

/*
 * Debian gives a machine's full name a loopback address that no interface has. Written as a number, such an
 * address is left to ssh, as Open MPI leaves it: it may be a tunnel's. So is a host with a user's name.
 */
static bool is_local(const char *name)
{
    if (is_own_name(name))
        return true;
    struct addrinfo *addresses;
    if (strchr(name, '@') ||
        getaddrinfo(name, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses) != 0)
        return false;
    bool is_number = inet_aton(name, &(struct in_addr){0});
    bool is_found = false;
    for (const struct addrinfo *each = addresses; each && !is_found; each = each->ai_next)
        is_found = is_of_an_interface(each->ai_addr) || (!is_number && is_loopback(each->ai_addr));
    freeaddrinfo(addresses);
    return is_found;
}

bool node_hosts_are_local(const node_hosts *hosts)
{
    for (uint32_t i = 0; i < hosts->name_count; i++)
        if (!is_local(hosts->names[i]))
            return false;
    return true;
}
