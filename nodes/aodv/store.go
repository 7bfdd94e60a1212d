package aodv

// routeIndex names a route in the store. At half the size of a pointer, it halves each table, and leaves the
// collector nothing to follow.
type routeIndex uint32

const noRoute routeIndex = 0

const chunkRoutes = 128

// store holds the routes of all routers. They never move.
type store struct {
	chunks     [][]route // not pointers to arrays, whose check for nil would cost a cache miss
	lastRoute  routeIndex
	freeRoutes []routeIndex

	kept []tableSlot // while a table is rebuilt
}

func (s *store) route(i routeIndex) *route { return &s.chunks[i/chunkRoutes][i%chunkRoutes] }

// newRoute returns one for the caller to fill in.
func (s *store) newRoute() routeIndex {
	if last := len(s.freeRoutes) - 1; last >= 0 {
		reused := s.freeRoutes[last]
		s.freeRoutes = s.freeRoutes[:last]
		return reused
	}
	s.lastRoute++
	if int(s.lastRoute/chunkRoutes) == len(s.chunks) {
		chunk := make([]route, chunkRoutes)
		clear(chunk) // a fresh page that is read before it is written faults twice
		s.chunks = append(s.chunks, chunk)
	}
	return s.lastRoute
}
