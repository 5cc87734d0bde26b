appId: org.turnscope.app
productName: Turnscope
icon: main/desktop/icon.png
directories:
  output: release
artifactName: turnscope-${version}-${os}-${arch}.${ext}
publish: null

# Everything else is bundled into dist/. These packages load a binary from beside their own files.
files:
  - dist/**
  - stimuli/**
  - main/desktop/icon.png
  - "!node_modules/**"
  - { from: node_modules/koffi, to: node_modules/koffi, filter: ["{,src/koffi/,src/koffi/src/}*.{js,cjs,json,txt}"] }
  - { from: node_modules/@koromix, to: node_modules/@koromix }
  - { from: node_modules/@evan/opus, to: node_modules/@evan/opus, filter: ["!tests"] }
  - from: node_modules/naudiodon2
    to: node_modules/naudiodon2
    filter: [package.json, LICENSE, "build/Release/*.{node,so.*,dylib,dll}"]
asarUnpack:
  - node_modules/**
# The addons use Node-API, so one build serves Node and Electron.
npmRebuild: false
electronLanguages: [en-US, en]

electronFuses:
  runAsNode: false
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

linux:
  target: [tar.gz, AppImage]
  executableName: turnscope-app
  category: Science
mac:
  target: dmg
  category: public.app-category.developer-tools
  # An ad hoc signature, which the hardened runtime would not accept for the addons.
  identity: "-"
  hardenedRuntime: false
  extendInfo:
    NSMicrophoneUsageDescription: Turnscope records stimuli, and measures agents through an audio interface.
    NSLocalNetworkUsageDescription: Turnscope calls voice agents and phones on your network.
    # Keeps App Nap from slowing a run's timers.
    NSAppSleepDisabled: true
win:
  target: [nsis, zip]
