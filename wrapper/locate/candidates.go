package locate

import (
	"debug/buildinfo"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// tfxMainPackage identifies any build of tfx, be it a link, a copy or another version.
const tfxMainPackage = "tfx/cmd/tfx"

// setupVariables name the folders of the setup-terraform and setup-opentofu actions.
var setupVariables = map[string]string{Terraform: "TERRAFORM_CLI_PATH", Tofu: "TOFU_CLI_PATH"}

func (s Search) candidates(product string) iter.Seq[Binary] {
	return func(yield func(Binary) bool) {
		// Those actions put a Node wrapper in the binary's place, which turns exit code 2 into 0.
		if dir := s.Env.Get(setupVariables[product]); dir != "" {
			for binary := range s.among(setupVariables[product], filepath.Join(dir, product+"-bin")) {
				if !yield(binary) {
					return
				}
			}
		}
		s.onPath(product)(yield)
	}
}

func (s Search) onPath(name string) iter.Seq[Binary] {
	var paths []string
	for _, dir := range filepath.SplitList(s.Env.Get("PATH")) {
		// The working folder may be a pull request's checkout.
		if filepath.IsAbs(dir) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return s.among("PATH", paths...)
}

// among yields those of paths that can run and are not tfx.
func (s Search) among(origin string, paths ...string) iter.Seq[Binary] {
	return func(yield func(Binary) bool) {
		for _, path := range paths {
			path, err := filepath.Abs(path)
			if err == nil {
				_, err = exec.LookPath(path)
			}
			if err != nil || slices.Contains(s.Skip, path) {
				continue
			}
			if binary, isTfx := inspect(path, origin); !isTfx && !yield(binary) {
				return
			}
		}
	}
}

func inspect(path, origin string) (binary Binary, isTfx bool) {
	target, _ := filepath.EvalSymlinks(path)
	self, _ := os.Executable()
	main, name := "", filepath.Base(target)
	if info, err := buildinfo.ReadFile(path); err == nil {
		main = info.Path
	}
	// Repackaged binaries can lack build information, but no script is this large.
	const smallestTerraform = 10 << 20
	info, err := os.Stat(path)
	repackaged := main == "" && err == nil && info.Size() > smallestTerraform
	isTofu := strings.Contains(main, "opentofu") || repackaged && strings.HasPrefix(name, Tofu)
	isTerraform := main == "github.com/hashicorp/terraform" || repackaged && strings.HasPrefix(name, Terraform)
	return Binary{
		Path: path, Origin: origin, Wrapper: !isTofu && !isTerraform,
		Tofu: isTofu || !isTerraform && strings.HasPrefix(filepath.Base(path), Tofu),
	}, main == tfxMainPackage || target == self
}
