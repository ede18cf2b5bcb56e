package proxy

import (
	"context"
	"errors"
	"net"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"
)

// connections gives each connection a session, since Terraform opens one for
// each provider alias in each of its walks. A process that is not admitted gets none.
type connections struct{ server *Server }

type connection struct{ session *session }

func (connection) AuthType() string { return "unix-peer" }

func (c connections) ServerHandshake(conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	pid, err := peerPID(conn)
	if err != nil || !c.server.Admit(pid) {
		return conn, connection{}, err
	}
	return conn, connection{newSession(c.server)}, nil
}

func (connections) ClientHandshake(context.Context, string, net.Conn) (net.Conn, credentials.AuthInfo, error) {
	return nil, nil, errors.ErrUnsupported
}

func (connections) Info() credentials.ProtocolInfo            { return credentials.ProtocolInfo{} }
func (c connections) Clone() credentials.TransportCredentials { return c }
func (connections) OverrideServerName(string) error           { return nil }

func sessionOf(ctx context.Context) *session {
	caller, ok := peer.FromContext(ctx)
	if !ok {
		return nil
	}
	info, _ := caller.AuthInfo.(connection)
	return info.session
}

func peerPID(conn net.Conn) (pid int, err error) {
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
