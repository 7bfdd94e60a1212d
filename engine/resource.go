package engine

import "slices"

// Resource is a number of identical servers with one first-come-first-served queue.
type Resource struct {
	engine  *Engine
	free    int
	waiting []*Event
}

// Resource returns a resource with that many servers.
func (e *Engine) Resource(servers int) *Resource { return &Resource{engine: e, free: servers} }

// Request returns the event of being given a server. Follow it with Release, or Withdraw to give up.
func (r *Resource) Request() *Event {
	request := r.engine.Event()
	if r.free > 0 {
		r.free--
		request.Trigger()
	} else {
		r.waiting = append(r.waiting, request)
	}
	return request
}

// Withdraw leaves the queue, or releases the server if the request was granted meanwhile.
func (r *Resource) Withdraw(request *Event) {
	if request.triggered {
		r.Release()
		return
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(v *Event) bool { return v == request })
}

// Release hands a server to the next in the queue.
func (r *Resource) Release() {
	if len(r.waiting) == 0 {
		r.free++
		return
	}
	r.waiting[0].Trigger()
	r.waiting = r.waiting[1:]
}

// Acquire waits for a server. An interrupted process leaves the queue and holds none.
func (r *Resource) Acquire(p *Process) error {
	if r.free > 0 && len(p.causes) == 0 {
		r.free--
		return nil
	}
	request := r.Request()
	err := p.Wait(request)
	if err != nil {
		r.Withdraw(request)
	}
	return err
}

// Use waits for a server, holds it for the service time and releases it, also when interrupted.
func (r *Resource) Use(p *Process, service Time) error {
	if err := r.Acquire(p); err != nil {
		return err
	}
	defer r.Release()
	return p.Sleep(service)
}

// Store is a bounded first-in-first-out buffer between processes.
type Store[T any] struct {
	items         []T
	filled, spare *Resource
}

// NewStore returns an empty store that holds up to capacity items.
func NewStore[T any](e *Engine, capacity int) *Store[T] {
	return &Store[T]{filled: e.Resource(0), spare: e.Resource(capacity)}
}

// Put waits for room and adds the item.
func (s *Store[T]) Put(p *Process, item T) error {
	if err := s.spare.Acquire(p); err != nil {
		return err
	}
	s.items = append(s.items, item)
	s.filled.Release()
	return nil
}

// Get waits for an item and takes the oldest.
func (s *Store[T]) Get(p *Process) (item T, err error) {
	if err := s.filled.Acquire(p); err != nil {
		return item, err
	}
	item, s.items = s.items[0], s.items[1:]
	s.spare.Release()
	return item, nil
}

// Len returns the number of items held.
func (s *Store[T]) Len() int { return len(s.items) }
