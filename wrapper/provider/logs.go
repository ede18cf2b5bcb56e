package provider

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"

	"tfx/wrapper/environ"
)

// loggers are the variables that set the levels of the provider's own loggers.
var loggers = []string{
	"TF_LOG_PROVIDER_AWS", "TF_LOG_AWS_BASE", "TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_MUX",
	"TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA",
}

// newLogger returns a logger that puts the provider's lines where Terraform
// would, and whether logging is off.
func newLogger(env environ.Env, stderr io.Writer) (hclog.Logger, bool) {
	name := cmp.Or(env.Get("TF_LOG_PROVIDER"), env.Get("TF_LOG"), "off")
	// Terraform takes a level that it does not know, such as JSON, for trace.
	level := cmp.Or(hclog.LevelFromString(name), hclog.Trace)
	if path := env.Get("TF_LOG_PATH"); path != "" && level != hclog.Off {
		if file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666); err == nil {
			stderr = file
		}
	}
	return hclog.New(&hclog.LoggerOptions{
		Name: "provider", Level: level, Output: stderr, JSONFormat: strings.EqualFold(env.Get("TF_LOG"), "json"),
	}), level == hclog.Off
}

// crashTrace keeps what a provider prints once it has panicked.
type crashTrace struct {
	mutex sync.Mutex
	trace []byte
}

const maxTrace = 64 << 10

// Write takes the provider's stderr, a line at a time.
func (c *crashTrace) Write(line []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	crashed := len(c.trace) > 0 || bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))
	if crashed && len(c.trace) < maxTrace {
		c.trace = append(c.trace, line...)
	}
	return len(line), nil
}

func (c *crashTrace) print(stderr io.Writer, executable string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.trace) > 0 {
		_, _ = fmt.Fprintf(stderr, "\nStack trace from the %[1]s plugin:\n\n%[2]s\nError: The %[1]s plugin crashed!\n", filepath.Base(executable), c.trace)
		c.trace = nil
	}
}
