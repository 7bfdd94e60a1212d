package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo is written to be used so
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // avo is written to be used so
)

// airOf loads the parameter air, and where its blocks begin.
func airOf() (air, powers, receivers record) {
	air = pointer("air", "Air")
	return air, record{"Powers", air.address("Powers")}, record{"Receivers", air.address("Receivers")}
}

func sizes(links record) Op { return magnitude(loadSingles(links.field("Signal"))) }

// change adds signals to the totals, or takes them off, and notes where the greater total is above the alarm.
func change(list string, powers record, out shortlist, adding bool) {
	eachLinks(list, func(links record) {
		p := powers.at(links)
		before := loadDoubles(p.doubles("Total"))
		var after, greater doubles
		if size := cpu.widen(sizes(links)); adding {
			after = applyDoubles(VADDPD, size, before)
			greater = after
		} else {
			after = applyDoubles(VSUBPD, size, before)
			greater = before
		}
		storeDoubles(after, p.doubles("Total"))
		out.note(links, compareDoubles(greater, above, p.doubles("Alarm")))
	})
}

func add() {
	air, powers, _ := airOf()
	out := newShortlist(air)
	change("weak", powers, out, true)
	change("strong", powers, out, true)
	Store(out.report(air).length, ReturnIndex(0))
}

func begin() {
	air, powers, receivers := airOf()
	frame, out := pointer("f", "Frame"), newShortlist(air)
	change("weak", powers, out, true)
	lockFactor, cleanFactor := frame.double("LockFactor"), frame.double("CleanFactor")
	noise, leastAlarm := frame.double("Noise"), frame.double("LeastAlarm")
	eachLinks("strong", func(links record) {
		p, rx := powers.at(links), receivers.at(links)
		signal := loadSingles(links.field("Signal"))
		size := cpu.widen(magnitude(signal))
		limit := func(factor doubles) doubles { return applyDoubles(VSUBPD, noise, applyDoubles(VMULPD, factor, size)) }
		total := applyDoubles(VADDPD, p.doubles("Total"), size)
		storeDoubles(total, p.doubles("Total"))
		alarmed := cpu.forSingles(compareDoubles(total, above, p.doubles("Alarm")))
		fits := cpu.forSingles(compareDoubles(total, atMost, limit(lockFactor)))

		state := loadSingles(rx.field("State"))
		decodable := compareSingles(signal, atLeast, rx.field("Sensitivity"))
		free := cpu.disjoint(state, frame.single("Heeded"))
		taken := cpu.both(cpu.both(free, decodable), fits)
		VMOVUPS(cpu.or(cpu.keep(taken, frame.single("Lock")), state), rx.field("State"))
		VMOVUPS(cpu.choose(taken, signal, loadSingles(rx.field("Signal"))), rx.field("Signal"))

		listening := cpu.disjoint(state, words(named("Locked")|named("Deaf")))
		plain := cpu.both(free, compareSingles(signal, below, single(float32(named("NearClip")))))
		out.note(links, cpu.without(cpu.any(alarmed, cpu.without(cpu.both(listening, decodable), plain)), taken))

		alarm := applyDoubles(VMAXPD, leastAlarm, limit(cleanFactor))
		storeDoubles(cpu.chooseDoubles(taken, alarm, loadDoubles(p.doubles("Alarm"))), p.doubles("Alarm"))
	})
	Store(out.report(air).length, ReturnIndex(0))
}

func end() {
	air, powers, receivers := airOf()
	frame, out := pointer("f", "Frame"), newShortlist(air)
	freed := newList(air, "released")
	lock := frame.single("Lock")
	heeded, whole := frame.single("Heeded"), frame.single("Whole")
	ended, reserved := frame.double("End"), frame.double("Reserved")
	noAlarm := spread(repeated(math.Float64bits(float64(named("NoAlarm")))))
	release := func(links record) {
		p, rx := powers.at(links), receivers.at(links)
		size, before := sizes(links), loadDoubles(p.doubles("Total"))
		storeDoubles(applyDoubles(VSUBPD, cpu.widen(size), before), p.doubles("Total"))
		alarmed := cpu.forSingles(compareDoubles(before, above, p.doubles("Alarm")))
		reached, state := compareSingles(size, different, single(0)), loadSingles(rx.field("State"))
		released := cpu.without(cpu.both(equalWords(cpu.and(heeded, state), whole), reached), alarmed)
		VMOVUPS(cpu.xor(cpu.keep(released, lock), state), rx.field("State"))
		lockedOn := cpu.disjoint(cpu.xor(lock, state), words(math.MaxUint32&^named("Flags")))
		out.note(links, cpu.without(cpu.any(alarmed, lockedOn), released))
		ifSet(frame.field("Listed"), func() { freed.add(links, cpu.bits(released)) })

		released = cpu.forDoubles(released)
		storeDoubles(cpu.chooseDoubles(released, noAlarm, loadDoubles(p.doubles("Alarm"))), p.doubles("Alarm"))
		ifSet(frame.field("Timed"), func() {
			busy := cpu.both(compareDoubles(before, above, rx.doubles("BusyAbove")), cpu.forDoubles(reached))
			old := loadDoubles(rx.doubles("QuietSince"))
			quiet := cpu.chooseDoubles(released, reserved, cpu.chooseDoubles(busy, ended, old))
			storeDoubles(cpu.later(quiet, old), rx.doubles("QuietSince"))
		})
	}
	CMPB(frame.field("Timed"), U8(0))
	either(JEQ, func() { eachLinks("weak", release) }, func() { change("weak", powers, out, false) })
	eachLinks("strong", release)
	Store(freed.length, Return("released"))
	Store(out.report(air).length, Return("noticed"))
}

func exceed() {
	air, powers, _ := airOf()
	out, limit := newShortlist(air), spread(Load(Param("limit"), XMM()))
	eachLinks("links", func(links record) {
		total := applyDoubles(VADDPD, powers.at(links).doubles("Total"), cpu.widen(sizes(links)))
		out.note(links, compareDoubles(total, above, limit))
	})
	Store(out.report(air).length, ReturnIndex(0))
}

// busy goes from the last block to the first, and shifts each one's bits in.
func busy() {
	p, rx := pointer("powers", "Powers"), pointer("receivers", "Receivers")
	blocks, quiet := Load(Param("blocks"), GP64()), zero()
	for _, r := range []record{p, rx} {
		size := GP64()
		IMUL3Q(U32(sizeOf(r.typeName)), blocks, size)
		ADDQ(size, r.base)
	}
	NOTQ(quiet)
	flags, again := loadSingles(words(named("Locked")|named("Deaf"))), newLabel()
	Label(again)
	SUBQ(U32(sizeOf("Powers")), p.base)
	SUBQ(U32(sizeOf("Receivers")), rx.base)
	faint := compareDoubles(loadDoubles(p.doubles("Total")), atMost, rx.doubles("BusyAbove"))
	SHLQ(U8(named("Width")), quiet)
	ORQ(cpu.bits(cpu.both(faint, cpu.disjoint(flags, rx.field("State")))), quiet)
	DECQ(blocks)
	JNZ(LabelRef(again))
	NOTQ(quiet)
	Store(quiet, ReturnIndex(0))
}
