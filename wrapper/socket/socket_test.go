package socket

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"syscall"
	"testing"
	"time"
)

func pair(t *testing.T) (ends [2]net.Conn) {
	descriptors, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	for i, descriptor := range descriptors {
		file := os.NewFile(uintptr(descriptor), "socket")
		conn, connErr := net.FileConn(file)
		if err := errors.Join(err, connErr, file.Close()); err != nil {
			t.Fatal(err)
		}
		ends[i] = Direct(conn)
		t.Cleanup(func() { _ = conn.Close() })
	}
	return ends
}

func TestDirectCarriesMoreThanTheSocketHolds(t *testing.T) {
	ends, sent := pair(t), make([]byte, 8<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	go func() {
		_, _ = ends[0].Write(sent)
		_ = ends[0].Close()
	}()
	if got, err := io.ReadAll(ends[1]); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("got %d bytes of %d, %v", len(got), len(sent), err)
	}
}

func TestDirectReportsWhyItStops(t *testing.T) {
	ends, buffer := pair(t), make([]byte, 1)
	_ = ends[0].SetReadDeadline(time.Now().Add(time.Millisecond))
	if _, err := ends[0].Read(buffer); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("past the deadline: %v", err)
	}
	time.AfterFunc(time.Millisecond, func() { _ = ends[1].Close() })
	if _, err := ends[1].Read(buffer); !errors.Is(err, net.ErrClosed) {
		t.Errorf("closed during a read: %v", err)
	}
	if _, err := ends[0].Write(buffer); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("with the other end gone: %v", err)
	}
}
