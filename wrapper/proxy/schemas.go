package proxy

import (
	"context"
	"fmt"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"tfx/wrapper/protocol"
)

// schemas are the replies that do not depend on the configuration.
type schemas struct {
	*protocol.Schema
	reply, identities protocol.Message
}

func (s *Server) loadSchemas() (*schemas, error) {
	reply, err := s.cached(protocol.GetSchema, protocol.SchemaDiagnostics)
	if err != nil {
		return nil, err
	}
	identities, err := s.cached(protocol.GetIdentitySchemas, protocol.IdentityDiagnostics)
	return &schemas{Schema: protocol.NewSchema(reply), reply: protocol.WithoutGiants(reply, s.Unmentioned), identities: identities}, err
}

// cached calls a method that takes no arguments. Nothing that echoes the
// provider's configuration may come this way, since that holds credentials.
func (s *Server) cached(method string, diagnostics protocol.Field) (protocol.Message, error) {
	// Before provider 4, the schema requires `region` unless the environment gives one.
	env := s.Launcher.Env()
	key := fmt.Sprint(method, " ", s.Package.Digest, " ", env.Get("AWS_REGION")+env.Get("AWS_DEFAULT_REGION") != "")
	if reply, ok := s.Cache.Get(key); ok {
		s.Log.Debug("answered from the cache", "method", method)
		return reply, nil
	}
	process, err := s.pool.Shared()
	if err != nil {
		return nil, err
	}
	reply, err := process.Call(context.Background(), method, nil)
	if method == protocol.GetIdentitySchemas && status.Code(err) == codes.Unimplemented {
		// To Terraform this means the same as an empty reply.
		reply, err = nil, nil
	}
	if err == nil && s.Package.Digest != "" && len(reply.All(diagnostics)) == 0 {
		s.Cache.Put(key, reply)
	}
	return reply, err
}

// replies remembers, in memory, the answer to each distinct request.
type replies struct {
	mutex   sync.Mutex
	answers map[string]func() (protocol.Message, error)
}

func (r *replies) get(request protocol.Message, ask func() (protocol.Message, error)) (protocol.Message, error) {
	r.mutex.Lock()
	answer, ok := r.answers[string(request)]
	if !ok {
		if r.answers == nil {
			r.answers = map[string]func() (protocol.Message, error){}
		}
		answer = sync.OnceValues(ask)
		r.answers[string(request)] = answer
	}
	r.mutex.Unlock()
	return answer()
}
