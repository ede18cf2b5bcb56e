// Package socket holds what the helper needs of a socket beyond package net.
package socket

import (
	"errors"
	"net"
)

// PeerPID returns the id of the process at the other end of a Unix socket.
func PeerPID(conn net.Conn) (pid int, err error) {
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return 0, errors.New("not a Unix socket")
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	controlErr := raw.Control(func(fd uintptr) { pid, err = socketPeer(int(fd)) })
	return pid, errors.Join(controlErr, err)
}
