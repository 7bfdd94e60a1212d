package main

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"log"

	. "github.com/mmcloughlin/avo/build" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
	"github.com/mmcloughlin/avo/reg"
)

// lanes is the package for which the kernels are written. Its types give every offset and size.
var lanes *types.Package

// engine stands in for the one package that lanes.go imports.
type engine struct{}

func (engine) Import(path string) (*types.Package, error) {
	p := types.NewPackage(path, "engine")
	name := types.NewTypeName(token.NoPos, p, "Time", nil)
	types.NewNamed(name, types.Typ[types.Int64], nil)
	p.Scope().Insert(name)
	p.MarkComplete()
	return p, nil
}

func declareTypes() {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "../lanes.go", nil, 0)
	if err == nil {
		lanes, err = (&types.Config{Importer: engine{}}).Check("lanes", files, []*ast.File{file}, nil)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func named(name string) uint64 {
	value, _ := constant.Uint64Val(lanes.Scope().Lookup(name).(*types.Const).Val())
	return value
}

func sizeOf(typeName string) int {
	return int(gotypes.Sizes.Sizeof(lanes.Scope().Lookup(typeName).Type()))
}

// record is the address of a value of one of the package's structs.
type record struct {
	typeName string
	base     reg.Register
}

func (r record) field(name string) Mem {
	fields := lanes.Scope().Lookup(r.typeName).Type().Underlying().(*types.Struct)
	var all []*types.Var
	for field := range fields.Fields() {
		all = append(all, field)
		if field.Name() == name {
			return Mem{Base: r.base, Disp: int(gotypes.Sizes.Offsetsof(all)[len(all)-1])}
		}
	}
	panic(r.typeName + " has no " + name)
}

// doubles returns a field that has a 64-bit value for each lane.
func (r record) doubles(name string) doubles {
	var parts doubles
	for i := range blockBytes / cpu.bytes() {
		parts = append(parts, r.field(name).Offset(i*cpu.bytes()))
	}
	return parts
}

// double and single copy a field's one value to every lane.
func (r record) double(name string) doubles { return spread(r.field(name)) }
func (r record) single(name string) Op      { return into(YMM(), VBROADCASTSS, r.field(name)) }

// address loads a pointer, or where a slice begins.
func (r record) address(name string) reg.GPVirtual {
	loaded := GP64()
	MOVQ(r.field(name), loaded)
	return loaded
}

func (r record) advance() { ADDQ(U32(sizeOf(r.typeName)), r.base) }

// at returns the element of a slice that a Links names.
func (r record) at(links record) record {
	address := GP64()
	IMUL3L(U32(sizeOf(r.typeName)), links.field("Block"), address.As32())
	ADDQ(r.base, address)
	return record{r.typeName, address}
}

func slice(parameter, typeName string) record {
	return record{typeName, Load(Param(parameter).Base(), GP64())}
}

func pointer(parameter, typeName string) record {
	return record{typeName, Load(Param(parameter), GP64())}
}
