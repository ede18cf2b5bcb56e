package helper

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"

	"tfx/wrapper/provider"
)

var errOtherRun = errors.New("this provider belongs to another run of tfx; call `terraform` through PATH, or unset " + provider.ReattachVariable)

// firstPeerOnly admits the first process that connects. That need not be the
// helper's parent, since some version managers run Terraform as a child.
func firstPeerOnly(spec Spec, log *slog.Logger) func(pid int) error {
	var once sync.Once
	var first int
	var failure error
	return func(pid int) error {
		once.Do(func() {
			first = pid
			if spec.Wrapper {
				failure = adoptEnvironment(pid)
			}
			if err := placeShims(spec.RunDir); err != nil {
				log.Debug("nested runs of Terraform will be refused", "cause", err)
			}
		})
		if pid != first {
			return errOtherRun
		}
		return failure
	}
}

// adoptEnvironment takes on Terraform's environment. Its wrapper may have set
// a region or a profile, which the provider and tfx's own calls must use too.
func adoptEnvironment(pid int) error {
	inside, err := environmentOf(pid)
	if err != nil {
		return fmt.Errorf("tfx cannot read the environment that Terraform's wrapper has set (%w); set TFX_TERRAFORM to the real binary", err)
	}
	env, _ := Leave(inside, "")
	if log := os.Getenv("TF_LOG_PATH"); log != "" && env.Get("TF_LOG_PATH") != "" {
		// Spawn has made this one absolute.
		env = env.With("TF_LOG_PATH", log)
	}
	os.Clearenv()
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return err
}
