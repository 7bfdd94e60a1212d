package scenarios

import (
	"slices"

	"fogwar/agents"
	"fogwar/agents/dqn"
	"fogwar/agents/minimax"
	"fogwar/agents/tabular"
	"fogwar/attackers"
	"fogwar/attackers/falsedata"
	"fogwar/attackers/impersonator"
	"fogwar/attackers/learningjammer"
	"fogwar/attackers/offloading"
	"fogwar/channels"
	"fogwar/engine/kind"
	"fogwar/nodes/aodv"
	"fogwar/nodes/apps"
	"fogwar/nodes/auth"
	"fogwar/nodes/auth/keygen"
	"fogwar/nodes/edge/filter"
	"fogwar/nodes/edge/windows"
	"fogwar/nodes/estimation"
	"fogwar/nodes/linkcontrol"
	"fogwar/nodes/mac"
	"fogwar/nodes/matrixgame"
	"fogwar/nodes/mobility"
	"fogwar/nodes/offload"
	"fogwar/nodes/offload/noise"
	"fogwar/nodes/shannon"
	"fogwar/nodes/slotted"
	"fogwar/nodes/trust"
)

// Kinds returns every built-in kind.
func Kinds() []kind.Kind {
	return slices.Concat(
		// The network.
		channels.Kinds(),
		mobility.Kinds(),
		mac.Kinds(),
		aodv.Kinds(),
		apps.Kinds(),
		attackers.Kinds(),

		// Learners.
		agents.Kinds(),
		tabular.Kinds(),
		dqn.Kinds(),
		minimax.Kinds(),

		// The five models.
		trust.Kinds(),
		linkcontrol.Kinds(),
		attackers.EvasiveKinds(),
		slotted.Kinds(),
		estimation.Kinds(),
		learningjammer.Kinds(),
		auth.Kinds(),
		keygen.Kinds(),
		impersonator.Kinds(),
		windows.Kinds(),
		filter.Kinds(),
		falsedata.Kinds(),
		matrixgame.Kinds(),
		shannon.Kinds(),
		offload.Kinds(),
		noise.Kinds(),
		offloading.Kinds(),
	)
}
