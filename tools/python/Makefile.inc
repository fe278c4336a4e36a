# SPDX-License-Identifier: GPL-2.0
# The Python package, for ../Makefile.
#
# make install-python [PYTHON=] [PYTHONDIR=]   installs it; it then uses the system's library

PYTHON ?= python3
# A directory under PREFIX that Python searches, or else the usual one for such a prefix.
PYTHONDIR ?= $(shell $(PYTHON) -I -c 'import site, sys, sysconfig; prefix = sys.argv[1].rstrip("/"); \
	print(next((d for d in site.getsitepackages() if d.startswith(prefix + "/lib/")), \
		   sysconfig.get_path("purelib", "posix_prefix", {"base": prefix})))' \
	"$(PREFIX)" 2> /dev/null)

python_package := python/amdgpu_gl2
installed_package = $(DESTDIR)$(PYTHONDIR)/amdgpu_gl2

# With this link, the package works where it is.
ifeq ($(abspath $(O)),$(CURDIR))
library: $(python_package)/$(soname)
clean: clean-python
endif

$(python_package)/$(soname): | $(O)/$(soname)
	ln -sf ../../$(soname) $@

install-python:
	$(if $(PYTHONDIR),,$(error $(PYTHON) does not run; install it, or set PYTHONDIR))
	install -D -m 644 -t "$(installed_package)" $(python_package)/*.py $(python_package)/py.typed

uninstall: uninstall-python
uninstall-python:
	$(if $(PYTHONDIR),rm -rf "$(installed_package)")

clean-python:
	rm -rf $(python_package)/$(soname) $(python_package)/__pycache__

.PHONY: install-python uninstall-python clean-python
