#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The Debian packages from build to purge, and the signature that DKMS adds.
# timeout: 900
# long

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"
# shellcheck source=selftests/packaging/machine.lib
. "$(dirname "$0")/machine.lib"
# shellcheck source=selftests/packaging/packages.lib
. "$(dirname "$0")/packages.lib"

OLD=$(package_version)
NEW=$OLD.1
LIBRARIES=/usr/lib/x86_64-linux-gnu
mapfile -t PACKAGES < <(sed -n 's/^Package: //p' "$TOP/debian/control")

lintian_is_content()
{
	lintian --fail-on error,warning --allow-root "$work/$OLD/amdgpu-gl2_${OLD}_amd64.changes"
}

# debian/copyright must offer MIT for just those files that offer it themselves.
copyright_is_true()
{
	local file rules pattern licence offered tag

	cd "$TOP"
	rules=$(awk '/^Files:/ { n = 0; listing = 1; $1 = "" } /^Copyright:/ { listing = 0 }
		     listing { for (i = 1; i <= NF; i++) if ($i != "") files[n++] = $i }
		     /^License:/ { while (n) print files[--n], $NF }' debian/copyright)
	set +x
	for file in $({ module_sources . && find tools examples -type f; } |
		      xargs grep -Il SPDX-License-Identifier); do
		# The last pattern that matches decides.
		while read -r pattern licence; do
			# shellcheck disable=SC2053 # a pattern
			[[ $file != $pattern ]] || offered=$licence
		done <<< "$rules"
		tag=$(grep -m 1 SPDX-License-Identifier "$file")
		[[ $tag == *"OR MIT"* ]] && licence=Expat || licence=GPL-2
		[ "$offered" = "$licence" ] || { echo "$file: $tag" && false; }
	done
	sed -n '/^Permission/,$p' LICENSES/MIT |
		diff - <(sed '1,/^License: Expat/d; s/^ \.\?//' /usr/share/doc/libamdgpu-gl2-1/copyright)
}

# A program that is packaged with the library gets this dependency from the symbols file.
gives_dependency()
{
	cd "$work"
	mkdir debian
	touch debian/control
	dpkg-shlibdeps -O user | grep -F 'libamdgpu-gl2-1 (>= 0.2.0)'
}

has_version()
{
	dpkg_is_healthy
	dkms_has_only "$1"
	command_has_version "$1"
}

installs()
{
	add_kernel 5.15.0
	add_kernel 6.97.0 CONFIG_PERF_EVENTS
	dpkg -i "$work/$OLD"/*.deb 2>&1 | tee "$work/output"
	[ "$(grep -c 'it should not be built' "$work/output")" = 2 ]
	has_version "$OLD"
	dpkg -L amdgpu-gl2 | grep '/doc/amdgpu-gl2/reference/abi.rst$'
	has_data
}

upgrades()
{
	build_packages "$NEW"
	dpkg -i "$work/$NEW"/*.deb
	has_version "$NEW"
	[ ! -e "/usr/src/amdgpu-gl2-$OLD" ]
	to_guest "$(installed_module)" /signed.ko
}

removes()
{
	our_files | grep /usr/bin/amdgpu-gl2
	dpkg --remove "${PACKAGES[@]}"
	dpkg_is_healthy
	prints_nothing dkms status
	prints_nothing our_files ! -path '*/var/lib/*'
}

purges()
{
	dpkg --purge "${PACKAGES[@]}"
	dpkg_is_healthy
	prints_nothing our_files
}

# new_key NAME: a small certificate, of a kind that the guest's kernel can check.
new_key()
{
	local kind=(rsa:2048)

	! grep -qx CONFIG_CRYPTO_ECDSA=y "$GUEST_KDIR/.config" ||
		kind=(ec -pkeyopt ec_paramgen_curve:prime256v1)
	openssl req -new -x509 -nodes -newkey "${kind[@]}" -subj "/CN=$1" \
		-keyout "$work/$1.key" -outform DER -out "$work/$1.der" 2> /dev/null
}

# sign NAME MODULE
sign()
{
	"$GUEST_KDIR/scripts/sign-file" sha256 "$work/$1.key" "$work/$1.der" "$2"
}

# The guest has no firmware to enrol a key with.  So put ours in place of the one
# built into the kernel, and sign the kernel's own modules again.
enrol_key()
{
	local vmlinux=$work/vmlinux at size module

	extract_vmlinux "$vmlinux"
	# An X.509 certificate starts with two sequences and its version.
	at=$(LC_ALL=C grep -obUaP '\x30\x82..\x30\x82..\xa0\x03\x02\x01\x02' "$vmlinux" |
	     cut -d : -f 1 | sed -n 1p)
	size=$(($(od -An -tu2 --endian=big -j $((at + 2)) -N 2 "$vmlinux") + 4))
	[ "$(stat -c %s "$work/machine.der")" -le $size ]
	dd if="$work/machine.der" of="$vmlinux" bs=$size oflag=seek_bytes seek="$at" \
		conv=notrunc,sync status=none

	cpio --quiet -id -D "$work/guest" 'mod/*.ko' < "$RUN_DIR/scratch/initramfs"
	for module in "$work"/guest/mod/*.ko; do
		sign machine "$module"
	done
}

prepare_signatures()
{
	[ "$(modinfo -F signer "$work/guest/signed.ko")" = machine ]
	enrol_key
	cp "$RUN_DIR/scratch/root/mod/amdgpu_gl2.ko" "$work/guest/other-key.ko"
	new_key other
	sign other "$work/guest/other-key.ko"
}

enter_debian_machine lintian:lintian
pretend_systemd
new_key machine
printf '%s\n' "mok_signing_key=$work/machine.key" "mok_certificate=$work/machine.der" \
	>> /etc/dkms/framework.conf

require "make deb builds the packages" build_packages "$OLD" shrink_module
check "lintian has no error or warning" lintian_is_content
require "they install, and skip the kernels that cannot have the module" installs
check "a program builds with the library, and runs" library_works $LIBRARIES
check "the library's symbols give that program a dependency" gives_dependency
check "Python imports the module" python_works /usr/lib/python3/dist-packages
check "the library for PAPI can be preloaded" papi_preloads $LIBRARIES
check "the copyright file agrees with the sources, and has MIT's text" copyright_is_true
check "the exporter is neither enabled nor started" exporter_is_off
check "make install leaves the package's files alone" refuses_make_install "apt-get remove"
: > "$work/running"
require "they upgrade" upgrades
check "an upgrade restarts a running exporter" grep started "$work/running"
: > "$work/running"
check "removing them leaves only dpkg's records" removes
check "removal stops the exporter" test ! -e "$work/running"
check "purging them leaves nothing" purges
require "DKMS signed the module" prepare_signatures
finish

# On microvm, a decompressed kernel finds no ACPI tables after the default firmware.
cat > "$work/qemu" << EOF
#!/bin/sh
case "\$*" in *microvm*) set -- -bios qboot.rom "\$@" ;; esac
exec "${QEMU:-qemu-system-x86_64}" "\$@"
EOF
chmod +x "$work/qemu"
QEMU=$work/qemu GUEST_IMAGE=$work/vmlinux boot signed "module.sig_enforce=1 lockdown=integrity"
