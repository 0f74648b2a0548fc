# Included by the Makefile at the top. See docs/deploying.md.

STANDINS := $(addprefix standin-,python rust prometheus haproxy postgres)
WITH_STANDINS := . deploy/standins/environment.sh &&

.PHONY: test-manifests test-deploy clean-deploy standin-image standin-debian $(STANDINS)

test-manifests: .tools/docker/cli-plugins ## Test the Helm chart, the Compose files and the alerts, with no image
	$(WITH_STANDINS) $(PYTEST) $(addprefix deploy/tests/test_,alerts.py chart.py compose_files.py) $(ARGS)

test-deploy: ## Build the image, and test the Compose stacks and the Helm chart; needs Docker
	@docker version >/dev/null
	$(MAKE) --jobs=4 standin-image $(STANDINS)
	$(WITH_STANDINS) $(PYTEST) deploy/tests $(ARGS)

clean-deploy: ## Remove the images that test-deploy built
	docker images --format '{{.Repository}}' 'pairingd-standin/*' | xargs -r docker rmi

standin-image: standin-python standin-rust
	$(WITH_STANDINS) docker compose --progress plain --profile authority build

# The context is the toolchain that rustup installed here, which only standin-rust reads.
$(STANDINS): standin-%: standin-debian .tools/docker/cli-plugins
	$(WITH_STANDINS) docker buildx build --progress plain --file deploy/standins/Dockerfile \
		--target $* --tag pairingd-standin/$* "$$(rustc --print sysroot)"

standin-debian:
	deploy/standins/bootstrap.sh

.tools/docker/cli-plugins: | .tools/deploy.done
	mkdir -p $@
	ln -s ../../bin/docker-compose ../../bin/docker-buildx $@
