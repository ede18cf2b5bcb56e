package helper

import (
	"log/slog"
	"os"
	"runtime"
	"syscall"
	"time"

	"tfx/wrapper/environ"
)

// NewLogger returns the logger that TFX_LOG asks for.
func NewLogger(env environ.Env) *slog.Logger {
	var level slog.Level
	if level.UnmarshalText([]byte(env.Get("TFX_LOG"))) != nil {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})).With("from", "tfx")
}

func logUsage(log *slog.Logger) {
	var own, providers syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &own) != nil || syscall.Getrusage(syscall.RUSAGE_CHILDREN, &providers) != nil {
		return
	}
	cpu := func(usage syscall.Rusage) time.Duration {
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	// Linux counts in KiB, and macOS in bytes.
	unit := map[string]int64{"linux": 1024, "darwin": 1}[runtime.GOOS]
	log.Info("helper ended", "cpu", cpu(own), "peak_bytes", own.Maxrss*unit, "providers_cpu", cpu(providers))
}
