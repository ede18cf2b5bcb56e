// Package proxy stands in for the AWS provider. It passes Terraform's calls to
// the real one, and runs the rules on those that read, plan or apply a resource.
package proxy

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"net"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"tfx/rewrite"
	"tfx/wrapper/cache"
	"tfx/wrapper/protocol"
	"tfx/wrapper/provider"
)

// Options configure a Server.
type Options struct {
	Package  provider.Package
	Launcher provider.Launcher
	Cache    cache.Cache
	Run      *rewrite.Run
	Log      *slog.Logger
	// Admit says why the process with this id may not use the provider, or returns nil.
	Admit func(pid int) error
	// Unmentioned returns those of words that are surely not in the configuration or the state.
	Unmentioned func(words []string) []string
	// Report puts every finding in a warning, as JSON.
	Report bool
	// Release, if not nil, makes a refresh drop these keys and read nothing.
	Release map[rewrite.Identity][]rewrite.Removal
}

// Server serves one provider to one Terraform.
type Server struct {
	Options
	grpc     *grpc.Server
	pool     *provider.Pool
	schemas  func() (*schemas, error)
	prepared replies

	warmed, typesChecked sync.Once

	mutex        sync.Mutex
	connected    int
	disconnected *sync.Cond
	// refreshers are the processes that have served a refresh.
	refreshers map[*provider.Process]bool
}

// streamWorkers keep their grown stacks from one call to the next. Calls beyond them get a new goroutine.
const streamWorkers = 16

// New returns a Server.
func New(options Options) *Server {
	s := &Server{Options: options, refreshers: map[*provider.Process]bool{}}
	s.disconnected = sync.NewCond(&s.mutex)
	s.pool = provider.NewPool(func() (*provider.Process, error) { return s.Launcher.Start(s.Package) })
	s.schemas = sync.OnceValues(s.loadSchemas)
	s.grpc = grpc.NewServer(
		grpc.Creds(connections{s}), grpc.ForceServerCodecV2(protocol.Codec{}), grpc.UnknownServiceHandler(s.handle),
		grpc.NumStreamWorkers(streamWorkers), grpc.MaxRecvMsgSize(math.MaxInt32), grpc.StaticStreamWindowSize(protocol.WindowSize), grpc.StaticConnWindowSize(protocol.WindowSize),
	)
	return s
}

// Warm starts the provider and loads its schema before Terraform asks for them.
func (s *Server) Warm() {
	s.warmed.Do(func() {
		// Both keep their errors for the call that needs them.
		go func() { _, _ = s.pool.Shared() }()
		go func() { _, _ = s.schemas() }()
	})
}

// WaitIdle returns once Terraform has no connection open.
func (s *Server) WaitIdle() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.connected > 0 {
		s.disconnected.Wait()
	}
}

func (s *Server) countConnection(change int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.connected += change
	s.disconnected.Broadcast()
}

// Serve answers Terraform until Close.
func (s *Server) Serve(listener net.Listener) error { return s.grpc.Serve(listener) }

// Close ends the server and its providers.
func (s *Server) Close() {
	s.grpc.Stop()
	s.pool.Close()
}

func (s *Server) handle(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	if !strings.HasPrefix(method, protocol.Service) {
		// The rest are go-plugin's own, and Terraform does without them.
		return status.Error(codes.Unimplemented, method)
	}
	session, err := sessionOf(stream.Context())
	if err != nil {
		return status.Error(codes.PermissionDenied, err.Error())
	}
	answer := session.handler(method)
	if answer == nil {
		return session.relay(method, stream)
	}
	var request protocol.Message
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	reply, err := answer(stream.Context(), request)
	if err != nil {
		return err
	}
	return stream.SendMsg(&reply)
}

// relay passes a call of any shape through, with its status.
func (s *session) relay(method string, fromTerraform grpc.ServerStream) error {
	process, err := s.process()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(fromTerraform.Context())
	defer cancel()
	toProvider, err := process.Stream(ctx, method)
	if err != nil {
		return err
	}
	go func() {
		if pump(fromTerraform, toProvider) == nil {
			_ = toProvider.CloseSend()
		}
	}()
	return pump(toProvider, fromTerraform)
}

type messageStream interface {
	SendMsg(m any) error
	RecvMsg(m any) error
}

func pump(from, to messageStream) error {
	for {
		var message protocol.Message
		if err := from.RecvMsg(&message); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := to.SendMsg(&message); err != nil {
			return err
		}
	}
}

func (s *Server) noteRefresh(process *provider.Process) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.refreshers[process] = true
}

// endPlanPhase frees the providers that made the plan. Terraform never says
// that it has finished with one, but it refreshes only before it applies.
func (s *Server) endPlanPhase(applying *provider.Process) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for process := range s.refreshers {
		if process != applying {
			go process.Stop()
		}
	}
	clear(s.refreshers)
}
