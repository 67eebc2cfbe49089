/* Chromium aborts every request when any interface of the computer changes, as it does whenever a test plugs in its
   cable. With this preloaded, it cannot watch the interfaces. */

#include <errno.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int socket(int domain, int type, int protocol) {
    if (domain == AF_NETLINK) {
        errno = EAFNOSUPPORT;
        return -1;
    }
    return syscall(SYS_socket, domain, type, protocol);
}
