package protocol

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
)

func TestDecodeSplitsEveryKindOfValue(t *testing.T) {
	want := map[string]cty.Value{
		"empty":    cty.MapValEmpty(cty.String),
		"infinite": cty.PositiveInfinity,
		"long":     cty.StringVal(strings.Repeat("x", 300)),
		"nested":   cty.SetVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"on": cty.True, "id": cty.UnknownVal(cty.String)})}),
		"null":     cty.NullVal(cty.Map(cty.String)),
		"refined":  cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull("arn:").NewValue(),
		"unknown":  cty.UnknownVal(cty.Map(cty.String)),
	}
	members := map[string]member{}
	for name, value := range want {
		members[name] = member{valueType: func() (cty.Type, error) { return value.Type(), nil }}
	}
	block := &Block{members: func() map[string]member { return members }}
	packed, err := ctymsgpack.Marshal(cty.ObjectVal(want), cty.ObjectVal(want).Type())
	if err != nil {
		t.Fatal(err)
	}
	object, err := block.Decode(Message{}.Plus(valueMsgpack, packed))
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range want {
		if got := object.Get(name); !got.RawEquals(value) {
			t.Errorf("%s: got %#v", name, got)
		}
	}
	for length := range len(packed) {
		if _, err := block.Decode(Message{}.Plus(valueMsgpack, packed[:length])); err == nil {
			t.Fatalf("the first %d bytes were taken for an object", length)
		}
	}
}
