package helper

import (
	"log/slog"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"tfx/wrapper/environ"
)

// NewLogger returns the logger that TFX_LOG asks for.
func NewLogger(env environ.Env) *slog.Logger {
	if !strings.EqualFold(env.Get("TFX_LOG"), "debug") {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})).With("from", "tfx")
}

func logUsage(log *slog.Logger) {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return
	}
	// Linux counts in KiB, and macOS in bytes.
	unit := map[string]int64{"linux": 1024, "darwin": 1}[runtime.GOOS]
	log.Debug("helper ended", "cpu", time.Duration(usage.Utime.Nano()+usage.Stime.Nano()), "peak_bytes", usage.Maxrss*unit)
}
