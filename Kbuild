# SPDX-License-Identifier: GPL-2.0

obj-m := amdgpu_gl2.o

amdgpu_gl2-y := amdgpu_gl2_main.o amdgpu_gl2_pmu.o
amdgpu_gl2-y += $(addprefix binding/, btf.o clock_watch.o derived.o device.o driver.o inspect.o \
				      keeper.o layout.o lease.o notifiers.o power.o waiters.o)
amdgpu_gl2-y += $(addprefix counters/, cell.o chips.o commit.o counters.o events.o faults.o \
				       fold.o handover.o harvest.o instances.o liveness.o lost.o \
				       open.o probe.o readback.o reselect.o sample.o selects.o \
				       setup.o slots.o sweep.o taps.o upkeep.o witness.o)
amdgpu_gl2-y += $(addprefix sysfs/, attrs.o events.o)

ccflags-y := -I$(src) -I$(obj) -include $(src)/compat.h

# $(call gl2-has-member,HEADER,STRUCT,MEMBER,MACRO): a compile test for compat.h.
gl2-has-member = $(shell echo 'int n = offsetof(struct $(2), $(3));' | \
	$(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -w \
	-DKBUILD_MODNAME='"test"' -include $(1) -fsyntax-only -x c - 2> /dev/null && echo -D$(4))

ccflags-y += $(call gl2-has-member,linux/perf_event.h,pmu,pmu_cpu_context,HAVE_PMU_CPU_CONTEXT)

clean-files := binding/derived.gen

# The directory in /lib/modules that holds amdgpu.
AMDGPU_RELEASE ?= $(KERNELRELEASE)

$(obj)/binding/derived.o: $(obj)/binding/derived.gen
$(obj)/binding/derived.gen: FORCE
	$(Q)$(src)/scripts/module/derive-btf.sh $(AMDGPU_RELEASE) $(abspath $(objtree)) $@
