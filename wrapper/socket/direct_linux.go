package socket

import (
	"cmp"
	"io"
	"net"
	"syscall"
	"unsafe"
)

// Direct returns conn with reads and writes that Go's scheduler is not told of.
// They never block, yet in an idle process each would wake the runtime's monitor
// thread, which costs more than passing the message on. It is for one writer at a time, as gRPC has.
func Direct(conn net.Conn) net.Conn {
	if socket, ok := conn.(*net.UnixConn); ok {
		if raw, err := socket.SyscallConn(); err == nil {
			return direct{conn, raw}
		}
	}
	return conn
}

type direct struct {
	net.Conn
	raw syscall.RawConn
}

func (d direct) Read(buffer []byte) (int, error) {
	count, err := transfer(d.raw.Read, syscall.SYS_READ, buffer)
	if count == 0 && len(buffer) > 0 {
		err = cmp.Or(err, io.EOF)
	}
	return count, err
}

func (d direct) Write(buffer []byte) (written int, err error) {
	for written < len(buffer) && err == nil {
		var count int
		count, err = transfer(d.raw.Write, syscall.SYS_WRITE, buffer[written:])
		written += count
	}
	return written, err
}

// transfer makes one read or write. whenReady parks the goroutine, and tries again, while the socket is busy.
func transfer(whenReady func(func(fd uintptr) bool) error, call uintptr, buffer []byte) (int, error) {
	var count uintptr
	var errno syscall.Errno
	err := whenReady(func(fd uintptr) bool {
		for errno = syscall.EINTR; errno == syscall.EINTR; {
			count, _, errno = syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
		}
		return errno != syscall.EAGAIN
	})
	switch {
	case err != nil:
		return 0, err
	case errno != 0:
		return 0, errno
	default:
		return int(count), nil
	}
}
