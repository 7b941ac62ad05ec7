# The new build is made and tried beside the old one, which is touched only once that has worked.
- name: Make the new build
  block:
    - name: Install it
      ansible.builtin.command:
        # Every user must be able to run a machine's, whatever root's umask.
        argv: "{{ (['sh', '-c', 'umask 022 && exec \"$@\"', 'sh'] if timeaware_scope == 'system' else []) + item }}"
      loop:
        - ["{{ timeaware_python }}", -m, venv, --clear, "{{ timeaware_build }}"]
        - "{{ [timeaware_build ~ '/bin/python', '-m', 'pip', 'install', '--quiet', '--no-cache-dir'] + timeaware_source }}"
        - ["{{ timeaware_build }}/bin/python", -c, "import timeaware.runtime.hook"]
        - [touch, "{{ timeaware_build }}/installed-{{ timeaware_wanted }}"]
      loop_control:
        label: "{{ item[:3] | join(' ') }}"

    - name: Try it on the policy
      ansible.builtin.command:
        argv: "{{ [timeaware_build ~ '/bin/timeaware'] + timeaware_setup_words + timeaware_flags + ['--dry-run'] }}"
        stdin: "{{ timeaware_policy_text }}"
      register: timeaware_trial
      # One agent's refusal is no fault of the build.
      failed_when: timeaware_trial.stdout[:1] != '{' or not (timeaware_trial.stdout | from_json).scope
  rescue:
    - name: Remove the new build
      ansible.builtin.file:
        path: "{{ timeaware_build }}"
        state: absent

    - name: Report the failure
      ansible.builtin.fail:
        msg: The new build failed, as told above. What was installed before is as it was.

- name: Switch to the new build
  when: timeaware_trial is not skipped
  block:
    - name: List the old builds
      ansible.builtin.find:
        paths: "{{ timeaware_folder }}"
        patterns: ["build-????????????", venv] # An earlier role made venv a folder.
        excludes: "{{ timeaware_build | basename }}"
        file_type: any
      register: timeaware_builds

    - name: Remove them
      ansible.builtin.file:
        path: "{{ item.path }}"
        state: absent
      loop: "{{ timeaware_builds.files | selectattr('isdir') | rejectattr('islnk') | list }}"
      loop_control:
        label: "{{ item.path }}"

    - name: Link the new one
      ansible.builtin.file:
        path: "{{ timeaware_folder }}/venv"
        src: "{{ timeaware_build | basename }}"
        state: link
        force: true
        follow: false

    - name: Open the folder to every user
      ansible.builtin.file:
        path: "{{ timeaware_folder }}"
        mode: go+rx
      when: timeaware_scope == 'system'
