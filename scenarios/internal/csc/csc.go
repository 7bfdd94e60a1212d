// Package csc writes a Cooja simulation as a scenario.
package csc

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"fogwar/internal/cooja"
	"fogwar/internal/layout"
	"fogwar/internal/table"
)

// draft is a scenario's text, and what it lacks.
type draft struct {
	*cooja.Simulation
	body strings.Builder
	lost []string
}

func (d *draft) write(format string, args ...any) { fmt.Fprintf(&d.body, format+"\n", args...) }

// lose takes text from the file only through %q, so that it stays a comment.
func (d *draft) lose(format string, args ...any) {
	d.lost = append(d.lost, fmt.Sprintf(format, args...))
}

// Convert returns the scenario, whose first lines list what was not carried over, and the length of that list.
func Convert(data []byte) (scenario string, lost int, err error) {
	text, err := table.Text(data)
	if err != nil {
		return "", 0, err
	}
	if format := table.FormatOf(text); format == "" {
		return "", 0, errors.New("this is not a Cooja simulation (.csc)")
	} else if format != table.Cooja {
		return "", 0, fmt.Errorf("this is %s, and only a Cooja simulation (.csc) can be imported", format)
	}
	motes, err := layout.Parse(data, layout.Options{})
	if err != nil {
		return "", 0, err
	}
	d := new(draft)
	d.Simulation, err = cooja.Parse(text)
	if err != nil {
		return "", 0, err
	}
	if err := errors.Join(d.writeTop(), d.writeMedium(), d.writeMotes(motes)); err != nil {
		return "", 0, err
	}
	d.writeRoot(motes.Labels)
	d.loseTheRest()
	header := "# Imported from Cooja. Not carried over:\n# - " + strings.Join(d.lost, "\n# - ") + "\n\n"
	return header + d.body.String(), len(d.lost), nil
}

func (d *draft) writeTop() error {
	words := strings.FieldsFunc(d.Setting("title"), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	if len(words) > 0 {
		if err := toml.NewEncoder(&d.body).Encode(map[string]string{"name": strings.Join(words, " ")}); err != nil {
			return err
		}
	}
	if seconds := d.TimeoutSeconds(); seconds > 0 {
		d.write(`duration = "%ss" # the script's TIMEOUT`, strconv.FormatFloat(seconds, 'f', -1, 64))
	} else {
		d.lose("a duration, as no script in the file has a TIMEOUT; the default holds")
	}
	return nil
}

// writeMedium has Cooja's defaults for what the file leaves out.
func (d *draft) writeMedium() error {
	medium := d.Medium()
	if medium != "UDGM" && medium != "UDGMConstantLoss" {
		d.lose("the radio medium %.40q; the default path loss holds", medium)
		return nil
	}
	reach, reachErr := d.MediumNumber("transmitting_range", 50)
	interference, interferenceErr := d.MediumNumber("interference_range", 100)
	sending, sendingErr := d.MediumNumber("success_ratio_tx", 1)
	receiving, receivingErr := d.MediumNumber("success_ratio_rx", 1)
	if sending != 1 {
		d.lose("success_ratio_tx = %g, the chance that a frame is sent at all", sending)
	}
	if medium != "UDGM" && receiving != 1 {
		d.lose("UDGMConstantLoss's success_ratio_rx = %g at any distance; here it holds at the edge of the range", receiving)
	}
	d.write("\n[channel]")
	d.write(`path_loss = { kind = "unit-disk", range_m = %g, interference_m = %g, edge_success = %g }`,
		reach, max(reach, interference), receiving)
	return errors.Join(reachErr, interferenceErr, sendingErr, receivingErr)
}

func (d *draft) writeMotes(motes *layout.Layout) error {
	d.write("\n[nodes.motes] # in order of id, so motes[0] has the lowest")
	d.write("layout.text = '''\nid,x (m),y (m),z (m)")
	for i, label := range motes.Labels {
		if _, err := strconv.Atoi(label); err != nil {
			return fmt.Errorf("the mote id %.40q is not a whole number", label)
		}
		at := motes.Positions[i]
		d.write("%s,%g,%g,%g", label, at.X, at.Y, at.Z)
	}
	d.write("'''")
	return nil
}

// Contiki's examples name the root's program in these ways, the surest first.
var rootPrograms = []string{`(?i)border.?router|root|coordinator`, `(?i)sink|server`}

// findRoot returns the id of the one mote that runs a root's program, or "".
func (d *draft) findRoot() (id, program string) {
	programs := d.Programs()
	for _, names := range rootPrograms {
		pattern := regexp.MustCompile(names)
		if i := slices.IndexFunc(programs, pattern.MatchString); i >= 0 {
			if slices.ContainsFunc(programs[i+1:], pattern.MatchString) {
				break
			}
			return d.Motes[i].ID, programs[i]
		}
	}
	return "", ""
}

func (d *draft) writeRoot(labels []string) {
	id, program := d.findRoot()
	root := max(0, slices.Index(labels, id))
	why := fmt.Sprintf("mote %s, which runs %q", labels[root], program)
	if id == "" {
		d.lose("the root, as no one mote runs a program named like a root, sink or server; the lowest id stands in")
		why = "a guess"
	}
	d.write("\n[routing]\nkind = \"rpl\"\nroot = \"motes[%d]\" # %s", root, why)
	var senders []string
	if root > 0 {
		senders = append(senders, fmt.Sprintf(`"motes[0..%d]"`, root-1))
	}
	if root+1 < len(labels) {
		senders = append(senders, fmt.Sprintf(`"motes[%d..]"`, root+1))
	}
	if senders != nil {
		d.write("\n# [apps.readings]\n# kind = \"periodic\"\n# from = [%s]\n# to = \"motes[%d]\"\n# interval = \"60s\"",
			strings.Join(senders, ", "), root)
	}
}

func (d *draft) loseTheRest() {
	programs := slices.Compact(slices.Sorted(slices.Values(d.Programs())))
	d.lose("the motes' programs %q, which hold their traffic, MAC and routing; RPL is assumed", programs)
	if seed := d.Setting("randomseed"); seed != "" {
		d.lose("the random seed %.40q; give one with --seed", seed)
	}
	if delay := d.Setting("motedelay_us") + d.Setting("motedelay"); delay != "" && delay != "0" {
		d.lose("the motes' random delay in starting")
	}
	plugins := d.Plugins()
	if slices.Contains(plugins, "Mobility") {
		d.lose(`the movement; if the file lists every mote, ` +
			`put mobility = { kind = "tracks", file = "positions.dat", jumps = true } in place of layout`)
	}
	if plugins != nil {
		d.lose("the plugins %.40q, and whatever a script does", plugins)
	}
}
