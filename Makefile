CARGO := scripts/toolchain cargo
# The viewer runs only as WebAssembly, so it is never compiled for this machine.
NATIVE := --locked --workspace --exclude buildfold-www

.PHONY: run dist quick release check-npm check-archive check-install test test-core lint bench weights cross-validate break-weights cross-validate-breaks

run: dist
	target/release/buildfold serve

dist:
	$(CARGO) build --locked --release --package buildfold
	rm -rf dist
	target/release/buildfold site dist

quick:
	$(CARGO) build --locked --profile quick --package buildfold --no-default-features

release: dist
	scripts/release

# These try each way of installing it. They download packages or compile everything again, so `test` leaves them out.
RELEASED = target/release/buildfold-$$(target/release/buildfold --version | cut -d' ' -f2)

check-npm: release node_modules
	scripts/browsers
	scripts/check-npm $(RELEASED).tgz

check-archive: release node_modules
	scripts/browsers
	scripts/check-archive $(RELEASED)-*.tar.gz

check-install: node_modules
	scripts/browsers
	scripts/check-install

# The command carries the same viewer in every profile, so the browser tests take the one that the Rust tests built.
test: lint
	$(CARGO) test $(NATIVE) --exclude buildfold-fuzz
	rm -rf dist
	target/debug/buildfold site dist
	scripts/browsers
	BUILDFOLD=$(CURDIR)/target/debug/buildfold npm test

test-core:
	$(CARGO) test --locked --package buildfold-core

# The wasm32 lint shares its folder and profile with the viewer's build, so that macros are compiled once.
lint: node_modules
	$(CARGO) fmt --all --check
	$(CARGO) clippy $(NATIVE) --no-default-features --all-targets -- --deny warnings
	$(CARGO) clippy --locked --package buildfold-core --package buildfold-www --all-targets --target wasm32-unknown-unknown \
		--profile viewer --target-dir target/viewer -- --deny warnings
	npm run --silent lint

bench: dist
	scripts/browsers
	npm ci --prefix bench --no-audit --no-fund
	node bench/run.js $(LOGS)

TRAINER := $(CARGO) run --locked --profile quick --package buildfold-trainer --

weights:
	$(TRAINER) causes src/cause/weights.bin tests/fixtures $(LOGS)

cross-validate:
	$(TRAINER) causes --cross-validate tests/fixtures $(LOGS)

break-weights:
	$(TRAINER) breaks src/input/lines/recovery/weights.bin tests/fixtures $(LOGS)

cross-validate-breaks:
	$(TRAINER) breaks --cross-validate tests/fixtures $(LOGS)

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
