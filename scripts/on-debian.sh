#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run a command of this tree with the compiler, perf, DKMS and QEMU of one
# Debian suite.  Unless this machine runs that suite, they come from a root that
# is made once, among the downloads.
#
#   on-debian.sh SUITE COMMAND...

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

host_suite()
{
	sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# Print where this machine's apt gets the suite given.
mirror_of()
{
	local uri

	# shellcheck disable=SC2016 # for apt to expand
	uri=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
	      awk -v suite="$1" '$1 == suite && !seen++ { print $2 }')
	# Debian's cloud images name a file that lists mirrors.
	if [[ $uri == mirror+file:* ]]; then
		uri=${uri#mirror+file:}
		uri=$(awk '/^[a-z]/ { print $1; exit }' "${uri%/}")
	fi
	echo "$uri"
}

print_sources()
{
	local main security

	main=${MIRROR:-$(mirror_of "$(host_suite)")}
	[ -n "$main" ] || die "apt's sources name no mirror of $(host_suite). Give one in MIRROR=."
	security=$(mirror_of "$(host_suite)-security")

	echo "deb $main $base main"
	[ -z "$security" ] || echo "deb $security $base-security main"
	[ "$suite" = "$base" ] || echo "deb $main $suite main"
}

# Through tar, so that every file belongs to the user who made the root.
bootstrap()
{
	local sources packages settings

	sources=$(print_sources) || return
	packages=$("$TOP/scripts/install-packages.sh" --list test | paste -sd ,) || return
	[ "$suite" = "$base" ] || packages+=,linux-perf/$suite
	settings=$(apt-config dump | grep -E '^Acquire::(https?::Proxy|Check-)' || true)

	# shellcheck disable=SC2016 # for the hook's shell to expand
	mmdebstrap --variant=apt --include="ca-certificates,$packages" \
		--aptopt="$settings APT::Sandbox::User root;" --dpkgopt=force-unsafe-io \
		--customize-hook='mkdir -p "$1/usr/lib/modules"' \
		"$base" - - <<< "$sources" | tar -x --no-same-owner --exclude='./dev/*'
}

make_root()
{
	say "Making a root of Debian $suite (about 250 MB to download; it is kept)"
	# On some failures mmdebstrap hangs up its process group.  Live to say why.
	trap : HUP
	quietly bootstrap
}

# Runs in a mount namespace.  The tree and its builds keep their paths.
enter_root()
{
	local root=$1 dir

	shift
	# Not chroot, inside which the tests could make no namespaces of their own.
	mount --bind "$root" "$root"
	for dir in /dev /proc /sys /tmp "$TOP" "$BUILD" "$(realpath "$BUILD/downloads")" "$KSRC"; do
		mkdir -p "$root$dir"
		mount --rbind "$dir" "$root$dir"
	done
	cp /etc/resolv.conf /etc/hosts "$root/etc/"
	cd "$root"
	mkdir -p .host
	pivot_root . .host
	umount -l /.host
	cd "$TOP"
	PATH=/usr/bin:/usr/sbin exec "$@"
}

if [ "${1:-}" = --enter ]; then
	shift
	enter_root "$@"
fi
[[ $# -ge 2 && $1 =~ ^[a-z]+(-backports)?$ ]] || die "usage: $0 SUITE COMMAND..."
suite=$1 base=${1%-backports}
shift

[ "$(distribution)" = debian ] || die "other kernels can be fetched on Debian only"
[ "$suite" != "$(host_suite)" ] || exec "$@"

root=$BUILD/downloads/root-$suite
if [ ! -d "$root" ]; then
	needs=(mmdebstrap:mmdebstrap)
	[ "$EUID" = 0 ] || needs+=(newuidmap:uidmap)
	"$TOP/scripts/install-packages.sh" "${needs[@]}"
	cached "$root" make_root
fi
KSRC=$("$TOP/scripts/fetch-kernel.sh" tools)

# What one suite's compiler built, or its apt fetched, is of no use to another.
mkdir -p "$BUILD"/{,downloads/}"on-$suite"
ln -sfnr "$BUILD/downloads/on-$suite" "$BUILD/on-$suite/downloads"

options=-m
[ "$EUID" = 0 ] || options=-rm
KSRC=$KSRC BUILD=$BUILD/on-$suite exec unshare $options "$0" --enter "$(realpath "$root")" "$@"
