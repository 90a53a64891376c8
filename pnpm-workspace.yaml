packages: [packages/*]
linkWorkspacePackages: true
saveWorkspaceProtocol: false
autoInstallPeers: false
allowBuilds: { node: true, protobufjs: false, tree-sitter-bash: false }
permissions: { fallow: { skills: false } }
