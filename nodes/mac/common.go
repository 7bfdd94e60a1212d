package mac

import "fogwar/nodes"

// CommonOf returns the settings of a node's radio, to be read only, or nil unless it is 802.15.4 or 802.11b.
func CommonOf(n *nodes.Node) *Common {
	if link, ok := n.Link.(interface{ base() *station }); ok {
		return link.base().common
	}
	return nil
}
