# SPDX-License-Identifier: GPL-2.0

obj-m := amdgpu_gl2.o

amdgpu_gl2-y := amdgpu_gl2_main.o amdgpu_gl2_pmu.o
amdgpu_gl2-y += $(addprefix binding/, btf.o builtin_btf.o clock.o contention.o host.o \
				      locks.o offsets.o power.o probe.o symbols.o \
				      validate.o)
amdgpu_gl2-y += $(addprefix counters/, claim.o clock_ref.o commit.o counters.o handover.o \
				       judge.o lost.o open.o poll.o probe.o read.o \
				       refresh.o reselect.o saved_reg.o schedule.o selects.o \
				       setup.o slots.o total.o update.o)
amdgpu_gl2-y += $(addprefix gpu/, harvest.o lease.o)
amdgpu_gl2-y += $(addprefix hw/, chips.o events.o gfx11.o gfx12.o topology.o)
amdgpu_gl2-y += $(addprefix sysfs/, counting.o events.o)

ccflags-y := -I$(src) -I$(obj) -include $(src)/compat.h

# $(call gl2-has-member,HEADER,STRUCT,MEMBER,MACRO): a compile test for compat.h.
gl2-has-member = $(shell echo 'int n = offsetof(struct $(2), $(3));' | \
	$(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -w \
	-DKBUILD_MODNAME='"test"' -include $(1) -fsyntax-only -x c - 2> /dev/null && echo -D$(4))

ccflags-y += $(call gl2-has-member,linux/perf_event.h,pmu,pmu_cpu_context,HAVE_PMU_CPU_CONTEXT)

clean-files := binding/builtin_btf.gen

# The directory in /lib/modules that holds amdgpu.
AMDGPU_RELEASE ?= $(KERNELRELEASE)

$(obj)/binding/builtin_btf.o: $(obj)/binding/builtin_btf.gen
$(obj)/binding/builtin_btf.gen: FORCE
	$(Q)$(src)/scripts/module/derive-btf.sh $(AMDGPU_RELEASE) $(abspath $(objtree)) $@
