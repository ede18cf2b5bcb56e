package socket

import "net"

// Direct returns conn, since macOS allows system calls only through its library.
func Direct(conn net.Conn) net.Conn { return conn }
