# This folder is as release 0.1 wrote and read it. Later releases must open it unchanged.
version: 1
inherit: false
select: [+hardening]
ignore: [narrow-index]
severity:
  missing-guard: warning
exclude:
  - vendor/
flags: [-DCOUNT=1000]
arch: sm_80
bare-nolint: false
