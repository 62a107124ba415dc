packages:
  - packages/*
allowBuilds:
  "@parcel/watcher": false
  esbuild: false
  unrs-resolver: false
autoInstallPeers: false
minimumReleaseAge: 1440
