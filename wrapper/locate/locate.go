// Package locate finds the real Terraform, and installs it where there is none.
package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tfx/wrapper/environ"
	"tfx/wrapper/terraform"
)

// The products.
const (
	Terraform = "terraform"
	Tofu      = "tofu"
)

// Binary is the real Terraform or OpenTofu.
type Binary struct {
	// Path has no link resolved, since some version managers go by the name they are called by.
	Path string
	// Origin says how it was chosen.
	Origin string
	Tofu   bool
	// Wrapper is set for a script or shim, which may call back into tfx.
	Wrapper bool
}

// Wanted is the product and version that were asked for. Either may be "".
type Wanted struct{ Product, Version string }

// ErrNotFound means that Terraform would have to be installed.
var ErrNotFound = errors.New("there is no terraform or tofu on PATH")

var linkName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(terraform|tofu)(\d+\.\d+\.\d+(?:-[0-9A-Za-z.]+)?)?$`)
})

// ParseName reads the name of a link, such as terraform, tofu or terraform1.9.8.
func ParseName(name string) (Wanted, bool) {
	match := linkName().FindStringSubmatch(name)
	if match == nil {
		return Wanted{}, false
	}
	return Wanted{Product: match[1], Version: match[2]}, true
}

// Want returns what the program's name asks for, or failing that Atlantis's variables.
func Want(program string, env environ.Env) (Wanted, error) {
	wanted, _ := ParseName(filepath.Base(program))
	version := strings.TrimPrefix(env.Get("ATLANTIS_TERRAFORM_VERSION"), "v")
	distribution := strings.ToLower(env.Get("ATLANTIS_TERRAFORM_DISTRIBUTION"))
	if wanted.Version != "" || version == "" && distribution == "" {
		return wanted, nil
	}
	product, known := map[string]string{"": cmp.Or(wanted.Product, Terraform), Terraform: Terraform, Tofu: Tofu, "opentofu": Tofu}[distribution]
	if !known {
		return Wanted{}, fmt.Errorf("ATLANTIS_TERRAFORM_DISTRIBUTION is %q; it must be terraform or tofu", distribution)
	}
	if wanted.Product == Tofu && product != Tofu {
		return wanted, nil
	}
	wanted, ok := ParseName(product + version)
	if !ok {
		return Wanted{}, fmt.Errorf("ATLANTIS_TERRAFORM_VERSION is %q, which is not a version", version)
	}
	return wanted, nil
}

// Search looks for Terraform.
type Search struct {
	Env    environ.Env
	Wanted Wanted
	// Skip lists wrappers that have led back to tfx.
	Skip []string
}

// Find returns the binary to run, or ErrNotFound.
func (s Search) Find(ctx context.Context) (Binary, error) {
	if named := s.Env.Get("TFX_TERRAFORM"); named != "" {
		// Once it has led back to tfx, the search goes on without it.
		if binary, err := (Search{Env: s.Env}).named(named); err != nil || !slices.Contains(s.Skip, binary.Path) {
			return binary, err
		}
	}
	products := []string{Terraform, Tofu}
	if s.Wanted.Product != "" {
		products = []string{s.Wanted.Product}
	}
	if s.Wanted.Version != "" {
		for binary := range s.onPath(s.Wanted.Product + s.Wanted.Version) {
			return binary, nil
		}
	}
	for _, product := range products {
		for binary := range s.candidates(product) {
			if s.Wanted.Version == "" || s.hasVersion(ctx, binary) {
				return binary, nil
			}
		}
	}
	return Binary{}, ErrNotFound
}

func (s Search) named(name string) (Binary, error) {
	candidates := s.onPath(name)
	if strings.ContainsRune(name, filepath.Separator) {
		candidates = s.among("", name)
	}
	for binary := range candidates {
		binary.Origin = "TFX_TERRAFORM"
		return binary, nil
	}
	return Binary{}, fmt.Errorf("TFX_TERRAFORM is %q, which is not an executable file, or is tfx itself; set it to the real Terraform", name)
}

func (s Search) hasVersion(ctx context.Context, binary Binary) bool {
	found, err := terraform.Client{Binary: binary.Path, Dir: ".", Env: s.Env}.Version(ctx)
	return err == nil && found.String() == s.Wanted.Version
}
