# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Bash completion for amdgpu-gl2.  The options and names come from the command itself.

# _amdgpu_gl2_offer PREFIX TYPED WORDS
_amdgpu_gl2_offer()
{
	mapfile -t COMPREPLY < <(compgen -P "$1" -W "$3" -- "$2")
}

_amdgpu_gl2_gpus()
{
	local pmu

	for pmu in /sys/bus/event_source/devices/amdgpu_gl2_*; do
		[ ! -r "$pmu/pci_address" ] || echo "${pmu##*_} $(< "$pmu/pci_address")"
	done
}

_amdgpu_gl2()
{
	local cur prev words cword i

	_init_completion -n : || return
	local command=${words[0]} subcommand=${words[1]}
	__expand_tilde_by_ref command

	if [ "$COMP_CWORD" = 1 ]; then
		_amdgpu_gl2_offer "" "$cur" \
			"stat profile compare list top export doctor --help --version"
		return
	fi
	for ((i = 2; i < COMP_CWORD; i++)); do
		if [ "${COMP_WORDS[i]}" = -- ]; then
			_command_offset $((i + 1))
			return
		fi
	done

	# More names can follow the first.
	for ((i = cword - 1; i > 1; i--)); do
		[[ ${words[i]} != -* ]] || break
	done
	[[ $cur == -* || ${words[i]} != --pmc ]] || prev=--pmc

	case $prev in
	-m | --metrics | -e | --events | --pmc)
		_amdgpu_gl2_offer "${cur%"${cur##*,}"}" "${cur##*,}" \
			"$("$command" list --names 2> /dev/null)"
		;;
	-M | --groups)
		_amdgpu_gl2_offer "${cur%"${cur##*,}"}" "${cur##*,}" \
			"$("$command" list groups 2> /dev/null | awk '/^ / { print $1 }')"
		;;
	--gpu)
		_amdgpu_gl2_offer "${cur%"${cur##*,}"}" "${cur##*,}" "$(_amdgpu_gl2_gpus)"
		__ltrim_colon_completions "$cur"
		;;
	-p | --pid)
		_amdgpu_gl2_offer "" "$cur" "$(cd /proc && echo [0-9]*)"
		;;
	--lines)
		_amdgpu_gl2_offer "" "$cur" "runs intervals"
		;;
	--fail-if)
		_amdgpu_gl2_offer "" "$cur" "$("$command" list --names 2> /dev/null)"
		compopt -o nospace 2> /dev/null
		;;
	--annotate | -F | --freq | -n | --rows | -r | --repeat)
		;;
	-i | --input | -o | --output | --trace | --textfile)
		_filedir
		;;
	-I | --interval | -D | --delay | --peak | --control | --listen | --idle | --blocks)
		;;
	*)
		if [[ $subcommand == list && $cur != -* ]]; then
			_amdgpu_gl2_offer "" "$cur" "$("$command" list --names 2> /dev/null)"
		elif [[ $subcommand == compare && $cur != -* ]]; then
			_filedir
		else
			_amdgpu_gl2_offer "" "$cur" "$("$command" "$subcommand" --help 2> /dev/null |
				sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p')"
		fi
		;;
	esac
}

complete -F _amdgpu_gl2 amdgpu-gl2
