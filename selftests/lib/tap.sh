# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Tests that print TAP, for bash on the host and for busybox's shell in the guest.
#
# TAP_DIR names a directory for the state, which is kept in files so that it outlasts
# a subshell.  After sourcing this file, a library may replace the four hooks.

# Send standard input to whoever reads the results.
tap_output()
{
	cat
}

# tap_before NAME: runs before each test.
tap_before()
{
	:
}

# tap_run COMMAND...: runs in the test's subshell.
tap_run()
{
	"$@"
}

# tap_after LOG: runs after each test, and fails the test by failing.
tap_after()
{
	:
}

tap_count()
{
	local count=0

	[ ! -e "${TAP_DIR:?}/tap-count" ] || read -r count < "$TAP_DIR/tap-count"
	echo "$count"
}

tap_plan()
{
	echo "1..$(tap_count)" | tap_output
}

# tap_result ok|"not ok" TEXT [DIAGNOSTICS_FILE]
tap_result()
{
	local number

	number=$(($(tap_count) + 1))
	echo "$number" > "$TAP_DIR/tap-count"
	{
		echo "$1 $number $2"
		[ $# -lt 3 ] || awk '{ sub(/^# ?/, ""); print "# " $0 }' "$3"
	} | tap_output
}

# skip NAME WHY
skip()
{
	tap_result ok "$1 # SKIP ${2:?a skip needs a reason}"
}

# check NAME COMMAND...
# One test: COMMAND must succeed in a subshell under set -e.  Sets check_status.
check()
{
	local check_name="$1" check_log="$TAP_DIR/tap-log" check_options="$-"

	: "${2:?check needs a name and a command}"
	shift
	tap_before "$check_name"

	# bash ignores set -e in a command whose status is tested.  So does busybox,
	# even if a caller tests ours, except in a command substitution.  Without
	# the exit, bash 5.2 may exec the test's last command, and skip its EXIT trap.
	set +e
	_=$(exec > "$check_log" 2>&1; set -e; tap_run "$@"; exit)
	check_status=$?
	case $check_options in
	*e*)	set -e ;;
	esac

	[ $check_status = 0 ] || echo "exit status $check_status" >> "$check_log"
	tap_after "$check_log" || check_status=1
	if [ $check_status = 0 ]; then
		tap_result ok "$check_name"
	else
		tap_result "not ok" "$check_name" "$check_log"
	fi
	rm "$check_log"
}

# eventually COMMAND...: try for a minute, or longer if COMMAND is slow.
eventually()
{
	for _ in $(seq 600); do
		! "$@" || return 0
		sleep 0.1
	done
	echo "this never held: $*"
	return 1
}
