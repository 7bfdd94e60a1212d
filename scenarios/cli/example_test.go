package cli_test

import (
	"context"
	"fmt"
	"os"

	"fogwar/scenarios/cli"
)

func ExampleRun() {
	status := cli.Run(context.Background(), []string{"check", "jamming", "--set", "duraton=5s"}, os.Stdout, os.Stdout)
	fmt.Println("exit status", status)
	// Output:
	// fogwar: --set: duraton: unknown key "duraton"; did you mean "duration"?
	// exit status 2
}
