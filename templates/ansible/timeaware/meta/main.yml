galaxy_info:
  role_name: timeaware
  author: The timeaware authors
  description: Installs timeaware and applies a policy, for one user or for the machine.
  license: MIT
  min_ansible_version: "2.15"
