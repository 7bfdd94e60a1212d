package mobility

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"fogwar/engine"
	"fogwar/internal/layout"
	"fogwar/internal/table"
	"fogwar/internal/xmltree"
)

// SUMO repeats its options in a comment at the top.
const geoOption = `<fcd-output\.geo value="(true|1)"`

// sumoTimeColumn marks floating car data that SUMO wrote as CSV.
const sumoTimeColumn = "timestep_time"

// readFCD reads SUMO's floating car data: each timestep lists the vehicles and people that are there.
func (r *Recording) readFCD(text string) (movement, error) {
	unit := ""
	if regexp.MustCompile(geoOption).MatchString(text[:min(len(text), 1<<16)]) {
		unit = " (degrees)"
		r.Unit = cmp.Or(r.Unit, new("degrees"))
	}
	var records, stepRecords table.Records
	_, err := xmltree.Stream(text, func(step *xmltree.Element) error {
		if !step.Is("timestep") {
			return nil
		}
		stepRecords.Add(step.Line)
		stepRecords.Set("time", step.Attribute("time"))
		for _, e := range step.Children {
			records.Add(e.Line)
			records.Set("id", fcdID(e))
			records.Set("time", step.Attribute("time"))
			records.Set("x"+unit, e.Attribute("x"))
			records.Set("y"+unit, e.Attribute("y"))
			records.Set("z", cmp.Or(e.Attribute("z"), "0"))
		}
		return records.Err()
	})
	if err != nil {
		return movement{}, err
	}
	t, err := records.Table(table.FCD)
	if err != nil {
		return movement{}, err
	}
	h, err := trackColumns(t, r.options())
	if err != nil {
		return movement{}, fmt.Errorf("SUMO must write each vehicle's id, x and y: %w", err)
	}
	m, waypoints, err := r.gather(t, h)
	if err != nil {
		return m, err
	}
	steps, err := stepTimes(&stepRecords)
	m.followSteps(waypoints, steps, r.jumps)
	return m, err
}

// followSteps makes tracks in which a node is absent from each step that does not list it.
func (m *movement) followSteps(waypoints [][]waypoint, steps []engine.Time, jumps bool) {
	for _, own := range waypoints {
		absences := missedSteps(timesOf(own), steps)
		m.absences = append(m.absences, absences)
		m.tracks = append(m.tracks, join(own, jumps, absences))
	}
}

// fcdID keeps a person apart from a vehicle of the same id.
func fcdID(e *xmltree.Element) string {
	if id := e.Attribute("id"); e.Is("vehicle") || id == "" {
		return id
	}
	return e.Name + " " + e.Attribute("id")
}

// stepTimes returns the times of all steps in order, also of those that list nobody.
func stepTimes(records *table.Records) ([]engine.Time, error) {
	t, err := records.Table(table.FCD)
	if err != nil {
		return nil, err
	}
	h, err := layout.FindColumns(t, layout.Options{})
	if err != nil {
		return nil, err
	}
	steps, _, err := readTimes(t, h)
	slices.Sort(steps)
	return steps, err
}

// isSUMOExport recognises the ns-2 commands of SUMO's traceExporter, which has a line for each vehicle in each step.
// A vehicle's first destination is where it stands, and each further one is as far as it drove since the line before.
func isSUMOExport(nodes [][]command) bool {
	var moving, agreeing int
	parked := true
	for _, commands := range nodes {
		var here [3]float64
		var before *command
		for i := range commands {
			c := &commands[i]
			if c.action != setDestination {
				here[c.action] = c.values[0]
				continue
			}
			distance := math.Hypot(c.values[0]-here[0], c.values[1]-here[1])
			speed := c.values[2]
			if before == nil && distance > 0 {
				return false
			}
			if before != nil && speed > 0 {
				moving++
				if math.Abs(float64(speed*(c.at-before.at).Seconds())-distance) <= distance/5 {
					agreeing++
				}
			}
			parked = parked && speed == 0
			here, before = c.values, c
		}
		if before == nil {
			return false
		}
	}
	return parked || 2*agreeing > moving
}

// absentOutside keeps each node absent until its first destination, and from the file's next step after its last.
func absentOutside(nodes [][]command) [][]Absence {
	var steps []engine.Time
	spans := make([][]engine.Time, len(nodes))
	for i, commands := range nodes {
		for _, c := range commands {
			if c.action == setDestination {
				steps = append(steps, c.at)
				spans[i] = append(spans[i][:min(1, len(spans[i]))], c.at)
			}
		}
	}
	slices.Sort(steps)
	absences := make([][]Absence, len(nodes))
	for i, span := range spans {
		if span != nil {
			next, _ := slices.BinarySearch(steps, span[len(span)-1]+1)
			absences[i] = missedSteps(span[:1], steps[next:])
		}
	}
	return absences
}
