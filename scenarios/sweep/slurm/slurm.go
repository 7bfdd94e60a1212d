// Package slurm submits, watches and cancels job arrays through Slurm's own commands.
// It needs sbatch, squeue, scancel and scontrol, and no accounting database.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// DefaultArraySize is Slurm's own default for MaxArraySize.
const DefaultArraySize = 1001

// ArraySize asks the cluster how many tasks one array may hold.
func ArraySize(ctx context.Context) (int, error) {
	config, err := output(command(ctx, "scontrol", "show", "config"))
	if err != nil {
		return 0, err
	}
	var limits []int
	pattern := regexp.MustCompile(`(?im)(?:^MaxArraySize|^MaxJobCount|\bmax_array_tasks) *= *(\d{1,9})`)
	for _, match := range pattern.FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(match[1]) // the pattern admits only digits
		limits = append(limits, limit)
	}
	if len(limits) == 0 || slices.Min(limits) == 0 {
		return 0, errors.New("this cluster allows no job arrays: see MaxArraySize in `scontrol show config`")
	}
	return slices.Min(limits), nil
}

// Task is one element of a job array that has not ended.
type Task struct {
	Name    string // of its job
	Index   int
	Running bool
	Reason  string // why it waits
}

// Queue lists the user's array tasks that have not ended, and whose job name starts with the prefix.
func Queue(ctx context.Context, prefix string) ([]Task, error) {
	// Asking for all states also finds suspended tasks.
	listing, err := output(command(ctx, "squeue", "--me", "--all", "--array", "--noheader", "--states=all", "--format=%j|%K|%T|%r"))
	ended := []string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}
	var tasks []Task
	for line := range strings.Lines(listing) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 4)
		if len(fields) < 4 || !strings.HasPrefix(fields[0], prefix) || slices.Contains(ended, fields[2]) {
			continue
		}
		index, err := strconv.Atoi(fields[1])
		if err != nil {
			return nil, fmt.Errorf("squeue printed no array index in %q", line)
		}
		tasks = append(tasks, Task{fields[0], index, fields[2] == "RUNNING" || fields[2] == "COMPLETING", fields[3]})
	}
	return tasks, err
}

// Cancel cancels the user's jobs of that name.
func Cancel(ctx context.Context, name string) error {
	_, err := output(command(ctx, "scancel", "--me", "--name="+name))
	return err
}

// Allocation is what Slurm has granted to the task that this process is.
type Allocation struct {
	Index       int
	CPUs        int
	Requeued    bool
	MemoryBytes int64         // 0 if there is no limit
	TimeLeft    time.Duration // 0 if there is no limit
}

// Granted describes the task that this process is.
func Granted(ctx context.Context) (Allocation, error) {
	number := func(name string) int {
		n, _ := strconv.Atoi(os.Getenv(name)) // Slurm leaves out what was not asked for
		return n
	}
	if os.Getenv("SLURM_ARRAY_TASK_ID") == "" {
		return Allocation{}, errors.New("this is not a task of a Slurm job array")
	}
	a := Allocation{Index: number("SLURM_ARRAY_TASK_ID"), CPUs: max(1, number("SLURM_CPUS_PER_TASK"))}
	a.MemoryBytes = int64(max(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*max(a.CPUs, number("SLURM_CPUS_ON_NODE")))) << 20
	a.Requeued = number("SLURM_RESTART_COUNT") > 0
	// SLURM_JOB_ID would not do: for one task it is also the name of the whole array.
	id := fmt.Sprintf("%d_%d", number("SLURM_ARRAY_JOB_ID"), a.Index)
	left, err := output(command(ctx, "squeue", "--noheader", "--jobs="+id, "--format=%L"))
	if err != nil {
		return a, err
	}
	a.TimeLeft, _ = ParseTime(strings.TrimSpace(left)) // otherwise it is a word, such as NOT_SET
	return a, nil
}

// ParseTime reads a time limit in any of sbatch's forms. It returns 0 for no limit.
func ParseTime(text string) (time.Duration, error) {
	if strings.EqualFold(text, "unlimited") || strings.EqualFold(text, "infinite") {
		return 0, nil
	}
	if !regexp.MustCompile(`^(\d{1,4}-)?\d{1,6}(:\d{1,6}){0,2}$`).MatchString(text) {
		return 0, fmt.Errorf("%q is not a Slurm time: write MINUTES, HOURS:MINUTES:SECONDS or DAYS-HOURS", text)
	}
	units := []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second}
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '-' || r == ':' })
	switch {
	case strings.Contains(text, "-"):
	case len(parts) == 3:
		units = units[1:]
	default:
		units = units[2:]
	}
	var total time.Duration
	for i, part := range parts {
		n, _ := strconv.Atoi(part) // the pattern admits only digits
		total += time.Duration(n) * units[i]
	}
	return total, nil
}

// command leaves out the variables with which users filter squeue and scancel: they would hide our tasks.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "SQUEUE_") || strings.HasPrefix(v, "SCANCEL_") || strings.HasPrefix(v, "SBATCH_WAIT=")
	})
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd.Args[0], failure(err, strings.TrimPrefix(complaint.String(), cmd.Args[0]+":")))
	}
	return string(out), nil
}

// failure prefers Slurm's own words to an exit status.
func failure(err error, complaint string) error {
	if complaint = strings.TrimSpace(complaint); complaint != "" {
		return errors.New(complaint)
	}
	return err
}
