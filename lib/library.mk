# The C library and the npm package. Both are built from the C that Cython makes of the kernel and of lib/.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*define TABLIC_VERSION "\(.*\)"/\1/p' include/tablic.h)
SONAME := libtablic.so.0
LIB ?= build/lib
LIB_C := build/libtablic
WEIGHTS := $(wildcard src/tablic_core/weights/networks/*.weights)
KERNEL_SOURCES := include/tablic.h $(shell find src/tablic_core/kernel -name '*.pxd' -o -name '*.pyx' -o -name '*.h')

CYTHONIZE = $(PY) -m cython -3 -I src -X cdivision=True,cpow=True,boundscheck=False
python_headers = -isystem "$$($(1) -c 'import sysconfig; print(sysconfig.get_path("include"))')"
# As in setup.py. Without optimising, Cython's own code would stay in.
LIB_FLAGS := -O3 -DNDEBUG -ffp-contract=off -fno-math-errno -fwrapv -Iinclude -Ilib -Isrc/tablic_core -I$(LIB_C)
PATHS := portable $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512)
FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512bw -mavx512vl -mavx512dq -mprefer-vector-width=512
LIB_OBJECTS := $(addprefix $(LIB)/objects/,libtablic.o weights.o $(PATHS:%=kernel-%.o))
COMPILE = $(CC) $(LIB_FLAGS) $(call python_headers,$(PY)) -fPIC -fno-semantic-interposition $(CFLAGS) -c -o $@

.PHONY: lib install sanitize-lib npm

lib: $(LIB)/libtablic.so $(LIB)/libtablic.a

install: lib
	install -d "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(PREFIX)/lib/pkgconfig"
	install -m 644 include/tablic.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 $(LIB)/libtablic.a "$(DESTDIR)$(PREFIX)/lib"
	install -m 755 $(LIB)/libtablic.so "$(DESTDIR)$(PREFIX)/lib/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(PREFIX)/lib/libtablic.so"
	{ case "$(PREFIX)" in /*) echo "prefix=$(PREFIX)";; *) echo "prefix=$(CURDIR)/$(PREFIX)";; esac | sed 's/ /\\ /g'; \
		cat lib/tablic.pc.in; echo "Version: $(VERSION)"; } > "$(DESTDIR)$(PREFIX)/lib/pkgconfig/tablic.pc"

$(LIB_C)/portable.c: $(KERNEL_SOURCES) | $(CYTHON)
	mkdir -p $(@D)
	$(CYTHONIZE) src/tablic_core/kernel/portable.pyx -o $@

$(LIB_C)/libtablic.c: lib/libtablic.pyx $(wildcard lib/*.pxi lib/*.h) $(KERNEL_SOURCES) | $(CYTHON)
	mkdir -p $(@D)
	$(CYTHONIZE) $< -o $@

$(LIB_C)/weights.bin: lib/pack_weights.py $(WEIGHTS) | $(PY)
	mkdir -p $(@D)
	$(PY) $< $@ $(WEIGHTS)

$(LIB)/objects/kernel-%.o: lib/without_python.c $(LIB_C)/portable.c | $(LIB)/objects
	$(COMPILE) $(FLAGS_$*) -DPATH=$* '-DMODULE="portable.c"' $<

$(LIB)/objects/libtablic.o: lib/without_python.c $(LIB_C)/libtablic.c | $(LIB)/objects
	$(COMPILE) $(if $(filter avx2,$(PATHS)),-DTB_WIDER_PATHS) '-DMODULE="libtablic.c"' $<

$(LIB)/objects/weights.o: lib/weights.c $(LIB_C)/weights.bin | $(LIB)/objects
	$(COMPILE) $<

$(LIB)/objects:
	mkdir -p $@

# A symbol that the system's own libraries lack, such as one of Python's, fails the link.
$(LIB)/libtablic.so: $(LIB_OBJECTS) lib/exports.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--no-undefined,-soname,$(SONAME),--version-script=lib/exports.map \
		$(LIB_OBJECTS) -lm -pthread -o $@
	ln -sf libtablic.so $(LIB)/$(SONAME)

$(LIB)/libtablic.a: $(LIB_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

sanitize-lib: CHECKED := $(SANITIZED)/library
sanitize-lib: CHECKS := -O1 -g1 -fno-wrapv -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize-lib:
	$(MAKE) LIB=$(CHECKED) PATHS=portable CFLAGS="$(CHECKS)" $(CHECKED)/libtablic.a
	$(CC) $(CHECKS) -Wall -Werror -Iinclude examples/bot.c $(CHECKED)/libtablic.a -lm -pthread -o $(CHECKED)/bot
	$(CC) $(CHECKS) -Wall -Werror -Iinclude tests/library/random_calls.c $(CHECKED)/libtablic.a -lm -pthread \
		-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=pthread_create -o $(CHECKED)/random_calls
	$(CHECKED)/bot
	$(CHECKED)/random_calls

$(LIB_C)/libtablic.wasm.o: LIB_FLAGS += -Oz

$(LIB_C)/%.wasm.o: lib/without_python.c $(LIB_C)/%.c | $(TOOLCHAIN)/bin/emcc
	$(IN_TOOLCHAIN) emcc $(LIB_FLAGS) $(call python_headers,$(TOOLCHAIN)/bin/python) -msimd128 -msse2 \
		-DPATH=portable '-DMODULE="$*.c"' -c $< -o $@

# conda-forge's binaryen refuses to link at a higher level.
$(LIB_C)/tablic.wasm: $(LIB_C)/portable.wasm.o $(LIB_C)/libtablic.wasm.o
	$(IN_TOOLCHAIN) emcc -O1 $^ -o $@ --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=256KB \
		-sINITIAL_HEAP=0 -sEXPORTED_FUNCTIONS=_malloc,_free,_tb_game_size -Wl,--strip-all,--stack-first \
		$$(sed -n 's/^[a-z].*\(tablic_[a-z_]*\)(.*/-Wl,--export=\1/p' include/tablic.h)

npm: build/npm/tablic-$(VERSION).tgz

build/npm/tablic-$(VERSION).tgz: $(LIB_C)/tablic.wasm $(WEIGHTS) $(wildcard npm/*)
	rm -rf build/npm $(LIB_C)/package
	mkdir -p build/npm $(LIB_C)/package
	cp $^ $(LIB_C)/package
	cd $(LIB_C)/package && $(IN_TOOLCHAIN) npm pkg set version=$(VERSION) \
		&& $(IN_TOOLCHAIN) npm pack --silent --pack-destination "$(abspath build/npm)"
