package cooja

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fogwar/internal/table"
	"fogwar/internal/xmltree"
)

// className returns the Java class that an element names, without its package, which has changed over the years.
func className(e *xmltree.Element) string {
	text := e.Text()
	return text[strings.LastIndex(text, ".")+1:]
}

// Setting returns the text of one of the simulation's own elements, such as its title, or "".
func (s *Simulation) Setting(name string) string { return s.settings.First(name).Text() }

// Medium returns the class of the radio medium, such as UDGM, or "".
func (s *Simulation) Medium() string { return className(s.settings.First("radiomedium")) }

// MediumNumber returns a setting of the radio medium, or the fallback if the file has none.
func (s *Simulation) MediumNumber(name string, fallback float64) (float64, error) {
	element := s.settings.First("radiomedium").First(name)
	if element == nil {
		return fallback, nil
	}
	value, ok := table.ParseNumber(element.Text())
	if !ok {
		return 0, fmt.Errorf("line %d: %s is %.40q, which is not a number", element.Line, name, element.Text())
	}
	return value, nil
}

// Programs returns the file name of each mote's program, in the order of Motes.
func (s *Simulation) Programs() []string {
	known := map[*xmltree.Element]string{}
	programs := make([]string, len(s.Motes))
	for i, m := range s.Motes {
		if _, ok := known[m.moteType]; !ok {
			text := func(name string) string { return m.moteType.First(name).Text() }
			path := cmp.Or(text("source"), text("contikiapp"), text("firmware"), text("elf"), text("description"))
			known[m.moteType] = fmt.Sprintf("%.80s", path[strings.LastIndexAny(path, `/\`)+1:])
		}
		programs[i] = known[m.moteType]
	}
	return programs
}

// Plugins returns the classes of the plugins, each once.
func (s *Simulation) Plugins() []string {
	var classes []string
	for _, plugin := range s.root.All("plugin") {
		classes = append(classes, className(plugin))
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}

// TimeoutSeconds returns when the test script ends the simulation, or 0 if no script within the file says.
func (s *Simulation) TimeoutSeconds() float64 {
	scriptComment := regexp.MustCompile(`(?s)/\*.*?(\*/|$)|//[^\n]*`)
	timeout := regexp.MustCompile(`\bTIMEOUT\(\s*(\d+)\s*[,)]`)
	for _, plugin := range s.root.All("plugin") {
		config := plugin.First("plugin_config")
		found := timeout.FindStringSubmatch(scriptComment.ReplaceAllString(config.First("script").Text(), ""))
		if found != nil && config.First("active").Text() != "false" {
			milliseconds, _ := table.ParseNumber(found[1])
			return milliseconds / 1000
		}
	}
	return 0
}
