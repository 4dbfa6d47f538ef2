# The relocatable archive.
.PHONY: archive
SETUP_FOR_archive := test
ARCHIVE := $(BUILD)/clbake-$(VERSION)-linux-$(shell uname -m).tar.gz

archive: $(ARCHIVE) ## pack the command with all its tools, for a Linux that has only glibc
$(ARCHIVE): $(INSTALLED) $(wildcard build-tools/package/* host/python/clbake/*.py) build-tools/clbake.mk
	@LLVM_ROOT=$(LLVM_ROOT) build-tools/package/archive.sh $@
