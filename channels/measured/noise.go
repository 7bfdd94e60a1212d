package measured

import (
	"fogwar/engine/table"
)

// ParseNoise reads a noise trace in TOSSIM's format: one reading in dBm a line.
func ParseNoise(data []byte) (dBm []float64, err error) {
	t, err := table.Read(data)
	if err != nil {
		return nil, err
	}
	dBm = make([]float64, len(t.Rows))
	for i, row := range t.Rows {
		if len(row.Cells) > 1 {
			return nil, row.Errorf("%d values; a noise trace has one reading a line, with no unit and no decimal comma", len(row.Cells))
		}
		if dBm[i], err = strength(t, row, 0); err != nil {
			return nil, err
		}
	}
	return dBm, nil
}

// strength reads a received power. The limits catch a lost sign, and readings in other units.
func strength(t *table.Table, row table.Row, column int) (float64, error) {
	const weakest, strongest = -200, 10
	dBm, err := t.Number(row, column)
	if err == nil && (dBm < weakest || dBm > strongest) {
		err = row.Errorf("%g in column %d is not a received power between %d and %d dBm", dBm, column+1, weakest, strongest)
	}
	return dBm, err
}
