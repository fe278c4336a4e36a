# SPDX-License-Identifier: GPL-2.0
# Fedora's packages.  "make rpm" makes the tarball and builds them.

# Fedora's PAPI is built without its sde component, and would not see our events.
%bcond_with papi

# For Debian's rpm.  On Fedora, python3-devel defines it.
%{!?python3_sitelib:%global python3_sitelib %{_prefix}/lib/python3/dist-packages}
%global unit amdgpu-gl2-export.service
%global make_tools make -C tools PREFIX=%{_prefix} LIBDIR=%{_libdir} \\\
	PYTHONDIR=%{python3_sitelib} PAPI=%{?with_papi:yes}%{!?with_papi:no}

Name:           amdgpu-gl2
Version:        0.2.0
Release:        1%{?dist}
Summary:        Cache and memory metrics for AMD RDNA3 and RDNA4 GPUs
License:        GPL-2.0-only AND (GPL-2.0-only OR MIT)
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64

BuildRequires:  binutils-devel
BuildRequires:  elfutils-libelf-devel
BuildRequires:  gcc
BuildRequires:  glslang
BuildRequires:  json-c-devel
BuildRequires:  libdrm-devel
BuildRequires:  libmicrohttpd-devel
BuildRequires:  make
BuildRequires:  ncurses-devel
BuildRequires:  pkgconf-pkg-config
BuildRequires:  python3-devel
BuildRequires:  vulkan-headers
%if %{with papi}
BuildRequires:  papi-devel >= 7
%endif

Recommends:     %{name}-dkms
Recommends:     mesa-vulkan-drivers
Recommends:     vulkan-loader
Suggests:       llvm
Suggests:       perf

%description
The amdgpu-gl2 command reads the performance counters of the amdgpu_gl2 kernel
module, and reports hit rates, bandwidth and other metrics of the whole GPU.

%package dkms
Summary:        Perf counters for AMD RDNA3 and RDNA4 GPUs - DKMS module
BuildArch:      noarch
# dkms brings the compiler and the kernel's headers.  The others read amdgpu.ko.
Requires:       binutils
Requires:       dkms
Requires:       dwarves
Requires:       xz
Requires:       zstd
Requires(posttrans): dkms
Requires(preun): dkms
Suggests:       %{name}
Suggests:       perf

%description dkms
The amdgpu_gl2 kernel module gives each GPU a perf PMU, beside an unmodified
amdgpu driver, so that "perf stat" can count its cache and shader events.

DKMS builds it for each kernel whose headers are installed. It is not loaded
until you ask for it.

%package -n libamdgpu-gl2
Summary:        Measure code on AMD RDNA3 and RDNA4 GPUs - shared library
License:        GPL-2.0-only OR MIT
Suggests:       %{name}-dkms

%description -n libamdgpu-gl2
With libamdgpu-gl2, a program reads the GPU's events and metrics for regions of
its own code. The counting is done by the amdgpu_gl2 kernel module.

%package -n libamdgpu-gl2-devel
Summary:        Measure code on AMD RDNA3 and RDNA4 GPUs - development files
License:        GPL-2.0-only OR MIT
Requires:       libamdgpu-gl2%{?_isa} = %{version}-%{release}

%description -n libamdgpu-gl2-devel
The header, the manual page and the pkg-config file of libamdgpu-gl2.

%package -n python3-amdgpu-gl2
Summary:        Measure code on AMD RDNA3 and RDNA4 GPUs - Python 3 module
License:        GPL-2.0-only OR MIT
BuildArch:      noarch
Requires:       libamdgpu-gl2 = %{version}-%{release}

%description -n python3-amdgpu-gl2
With the amdgpu_gl2 module, a Python program reads the GPU's events and metrics
for regions of its own code.

%if %{with papi}
%package -n libamdgpu-gl2-papi
Summary:        Counters of AMD RDNA3 and RDNA4 GPUs for PAPI
License:        GPL-2.0-only OR MIT
Suggests:       %{name}-dkms

%description -n libamdgpu-gl2-papi
Preloaded or linked, this library gives an unchanged PAPI program the events of
the amdgpu_gl2 kernel module. It needs a PAPI that has the sde component.
%endif

%prep
%autosetup

%build
%set_build_flags
%make_tools %{?_smp_mflags}

%install
%make_tools DESTDIR=%{buildroot} install install-python
# rpm strips only what is executable.
chmod 755 %{buildroot}%{_libdir}/lib*.so*
DESTDIR=%{buildroot} scripts/install.sh sources

%preun
# The exporter listens on a port, so there is no post in which a preset could
# enable it.  This and postun do the work of macros that Debian's rpm lacks.
if [ "$1" = 0 ]; then
	systemctl --no-reload --quiet disable --now %{unit} || :
fi

%postun
if [ "$1" != 0 ] && [ -d /run/systemd/system ]; then
	systemctl daemon-reload || :
	systemctl try-restart %{unit} || :
fi

%posttrans dkms
# An upgrade runs the old package's preun after the new one's post, and both may
# name the same version.  So the module is built last, when the headers of a
# kernel that comes in the same transaction are there too.
%{_prefix}/lib/dkms/common.postinst %{name} %{version} || :

%preun dkms
if [ -n "$(dkms status -m %{name} -v %{version})" ]; then
	dkms remove -m %{name} -v %{version} --all || :
fi

%files
%license COPYING LICENSES/MIT
%doc Documentation/developer Documentation/reference Documentation/user examples
%{_bindir}/amdgpu-gl2
%{_datadir}/amdgpu-gl2/
%{_datadir}/bash-completion/completions/amdgpu-gl2
%{_mandir}/man1/amdgpu-gl2.1*
%{_prefix}/lib/systemd/system/%{unit}

%files dkms
%license COPYING LICENSES/MIT
%doc Documentation/user/installation.rst
%{_usrsrc}/%{name}-%{version}/

%files -n libamdgpu-gl2
%license COPYING LICENSES/MIT
%{_libdir}/libamdgpu-gl2.so.1{,.*}

%files -n libamdgpu-gl2-devel
%license COPYING LICENSES/MIT
%{_includedir}/amdgpu-gl2.h
%{_libdir}/libamdgpu-gl2.so
%{_libdir}/pkgconfig/amdgpu-gl2.pc
%{_mandir}/man3/libamdgpu-gl2.3*

%files -n python3-amdgpu-gl2
%license COPYING LICENSES/MIT
%{python3_sitelib}/amdgpu_gl2/

%if %{with papi}
%files -n libamdgpu-gl2-papi
%license COPYING LICENSES/MIT
%{_libdir}/libamdgpu-gl2-papi.so
%endif

%changelog
* Thu Dec 31 2026 amdgpu-gl2 maintainers <maintainers@users.noreply.amdgpugl2.example> - 0.2.0-1
- First release for Fedora
