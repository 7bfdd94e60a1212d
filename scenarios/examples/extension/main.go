// Command extension is fogwar with three more kinds: an attacker, a defender and an agent.
//
//	go run . run scenario.toml
package main

import (
	"fogwar/agents"
	"fogwar/attackers"
	"fogwar/engine/kind"
	"fogwar/nodes"
	"fogwar/scenarios/cli"
)

func main() {
	cli.Main(
		kind.Of[Sinkhole](attackers.Family, "sinkhole", "Forges routes for chosen victims, and drops their packets."),
		kind.Of[ReplyVetting](nodes.DefenderFamily, "reply-vetting", "Holds route replies, and rejects those far fresher than the rest."),
		kind.Of[WinStay](agents.Family, "win-stay", "Keeps an action while it pays well enough, and otherwise tries another."),
	)
}
