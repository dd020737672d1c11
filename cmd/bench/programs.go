package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// subject is an upgrade, with Python that uses its SDK under the name `sdk`.
type subject struct {
	name, oldVersion, newVersion string
	// broken is one statement that works on the old release alone.
	broken string
	// resources is the rest of a component's constructor, and works on both.
	resources string
}

var subjects = []subject{
	{
		name: "pulumi-azuread", oldVersion: "5.53.9", newVersion: "6.0.0",
		broken: `sdk.ServicePrincipal("robot", application_id="1")`,
		resources: `
        access = [sdk.ApplicationRequiredResourceAccessArgs(resource_app_id=zone, resource_accesses=[]) for zone in zones]
        self.main = sdk.Application(name, display_name=name, required_resource_accesses=access, opts=child)
        self.principal = sdk.ServicePrincipal(name, client_id=self.main.client_id, opts=child)
        self.group = sdk.Group(name, display_name=name, security_enabled=True, opts=child)
        for zone in zones:
            user = sdk.User(f"{name}-{zone}", display_name=zone, user_principal_name=zone, opts=child)
            sdk.GroupMember(f"{name}-{zone}", group_object_id=self.group.object_id, member_object_id=user.object_id)`,
	},
	{
		name: "pulumi-gcp", oldVersion: "7.38.0", newVersion: "8.0.0",
		broken: `sdk.compute.ManagedSslCertificate("site", certificate_id=1)`,
		resources: `
        cors = [sdk.storage.BucketCorArgs(origins=[zone], max_age_seconds=60) for zone in zones]
        self.main = sdk.storage.Bucket(name, location="EU", cors=cors, opts=child)
        self.account = sdk.serviceaccount.Account(name, account_id=name, opts=child)
        self.network = sdk.compute.Network(name, auto_create_subnetworks=False, opts=child)
        for zone in zones:
            subnet = sdk.compute.Subnetwork(f"{name}-{zone}", network=self.network.id, ip_cidr_range="10.0.0.0/24")
            sdk.pubsub.Topic(f"{name}-{zone}", labels={"subnet": subnet.name}, opts=child)`,
	},
	{
		name: "pulumi-aws", oldVersion: "6.83.0", newVersion: "7.0.0",
		broken: `sdk.ec2.Eip("address", vpc=True)`,
		resources: `
        rules = [sdk.ec2.SecurityGroupIngressArgs(protocol="tcp", from_port=1, to_port=2, description=zone) for zone in zones]
        self.main = sdk.ec2.Vpc(name, cidr_block="10.0.0.0/16", opts=child)
        self.group = sdk.ec2.SecurityGroup(name, vpc_id=self.main.id, ingress=rules, opts=child)
        self.role = sdk.iam.Role(name, assume_role_policy="{}", opts=child)
        for zone in zones:
            subnet = sdk.ec2.Subnet(f"{name}-{zone}", vpc_id=self.main.id, availability_zone=zone)
            sdk.sqs.Queue(f"{name}-{zone}", tags={"subnet": subnet.id}, opts=child)`,
	},
}

// component takes its number and a subject's resources.
const component = `
class Service%[1]d(pulumi.ComponentResource):
    def __init__(self, name: str, zones: list[str]) -> None:
        super().__init__("company:index:Service%[1]d", name)
        child = pulumi.ResourceOptions(parent=self)%[2]s
        self.address = self.main.id.apply(lambda found: f"{found}/%[1]d")
        self.register_outputs({"address": self.address})


service%[1]d = Service%[1]d("service-%[1]d", ["north", "south"])
pulumi.export("address-%[1]d", service%[1]d.address)

`

// program is a folder of Python to check.
type program struct {
	dir string
	// files holds its Python, and the files of its projects and stacks.
	files map[string]string
	lines int
	// generated programs are known to work on the old release and to break on the new.
	generated bool
}

func (p program) String() string {
	if p.generated {
		return fmt.Sprintf("%d lines", p.lines)
	}
	return fmt.Sprintf("%d real lines", p.lines)
}

// generate writes a Pulumi project with one broken line, and with that many
// modules of 200 lines that all use the SDK.
func (s subject) generate(scratch string, modules int) (program, error) {
	imports := "import pulumi\nimport " + strings.ReplaceAll(s.name, "-", "_") + " as sdk\n"
	files := map[string]string{"Pulumi.yaml": "name: infra\nruntime: python\n", "__main__.py": imports + s.broken + "\n"}
	for module := range modules {
		const componentsEach = 11
		source := imports
		for i := range componentsEach {
			source += fmt.Sprintf(component, module*componentsEach+i, s.resources)
		}
		files[fmt.Sprintf("part%d.py", module)] = source
		files["__main__.py"] += fmt.Sprintf("import part%d\n", module)
	}
	dir, err := writeFolder(scratch, files)
	if err != nil {
		return program{}, err
	}
	generated, err := programIn(dir)
	generated.generated = true
	return generated, err
}

func programIn(dir string) (program, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return program{}, err
	}
	found, folder := program{dir: dir, files: map[string]string{}}, os.DirFS(dir)
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		isPython := strings.HasSuffix(path, ".py")
		if err != nil || entry.IsDir() || (!isPython && !strings.HasPrefix(entry.Name(), "Pulumi.")) {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		found.files[path] = string(content)
		if isPython {
			found.lines += strings.Count(found.files[path], "\n")
		}
		return err
	})
	if err != nil {
		return program{}, fmt.Errorf("read %s: %w", dir, err)
	}
	return found, nil
}

// withUpgrade copies the program into a git repository that pins the old release,
// and whose work tree pins the new.
func (p program) withUpgrade(pair pair, scratch string) (repository string, err error) {
	if repository, err = writeFolder(scratch, p.files); err != nil {
		return "", err
	}
	command := exec.Command("sh", "-ec", `git init -q; echo "$1==$2" > requirements.txt; git add -A
git -c user.name=bench -c user.email=bench@git.example commit -qm Start; echo "$1==$3" > requirements.txt`,
		"sh", pair.name, pair.oldVersion, pair.newVersion)
	command.Dir = repository
	_, err = measure(command, 0)
	return repository, err
}

func writeFolder(scratch string, files map[string]string) (dir string, err error) {
	if dir, err = os.MkdirTemp(scratch, "program"); err != nil {
		return "", err
	}
	folder := fstest.MapFS{}
	for path, content := range files {
		folder[path] = &fstest.MapFile{Data: []byte(content)}
	}
	return dir, os.CopyFS(dir, folder)
}
