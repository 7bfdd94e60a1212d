// Fogwar simulates attacks on IoT networks, and learned defences against them.
package main

import "fogwar/scenarios/cli"

func main() { cli.Main() }
