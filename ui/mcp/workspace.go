package mcp

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"precedent/app"
	"precedent/app/project"
	"precedent/app/workspace"
	"precedent/internal/files"
	"precedent/model"
	"precedent/model/codes"
)

// Start says where the server was started.
type Start struct {
	// Workspace is that of the folder which the user named, or else of the working folder.
	Workspace workspace.Workspace
	// FolderNamed says that the user named the folder, which makes it a project.
	FolderNamed bool
}

// isProject is false for a server that was started elsewhere, as desktop clients do. The home folder
// counts as elsewhere, though it may be a git repository or hold a store.
func (s Start) isProject() bool {
	return s.FolderNamed || s.Workspace.Named || s.Workspace.Found && !isHomeOrAbove(s.Workspace.Top)
}

func isHomeOrAbove(folder string) bool {
	home, err := os.UserHomeDir()
	return folder == filepath.Dir(folder) || err == nil && files.Contains(folder, home)
}

// rootsRequest names the server's request for the client's roots.
const rootsRequest = "roots"

// errNeedsRoots means that the client must first be asked for its roots.
var errNeedsRoots = errors.New("the client's roots are needed")

// workspaceFor returns the workspace that a call is about. paths are those among its arguments.
func (s *server) workspaceFor(ctx context.Context, call *sdk.CallToolRequest, paths []string) (workspace.Workspace, error) {
	folder := s.start.Workspace.Folder
	if !s.start.isProject() {
		var err error
		if folder, err = s.folderFor(call, paths); err != nil {
			return workspace.Workspace{}, err
		}
	}
	if s.start.Workspace.Named {
		return workspace.Find(ctx, folder, s.start.Workspace.Dir)
	}
	return workspace.Find(ctx, folder, "")
}

// folderFor finds the project for a server that was started elsewhere. An absolute path decides, then the
// client's only root, and then the project of the last call.
func (s *server) folderFor(call *sdk.CallToolRequest, paths []string) (string, error) {
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			continue
		}
		if p := project.Find(path); p.Found && !isHomeOrAbove(p.Top) {
			return p.Top, nil
		}
	}
	roots, err := rootsOf(call)
	if err != nil {
		return "", err
	}
	for _, root := range roots {
		if slices.ContainsFunc(paths, func(path string) bool { return filepath.IsAbs(path) && files.Contains(root, path) }) {
			return root, nil
		}
	}
	last := s.current.Load()
	switch {
	case len(roots) == 1:
		return roots[0], nil
	case last != nil && (len(roots) == 0 || slices.ContainsFunc(roots, func(root string) bool { return project.Top(root) == last.Top })):
		return last.Folder, nil
	case len(roots) > 1:
		return "", model.Refuse(codes.NoProject, "the client has several projects open: %s", strings.Join(roots, ", "))
	case app.Exists(s.start.Workspace.Dir):
		return s.start.Workspace.Folder, nil
	}
	return "", model.Refuse(codes.NoProject, "this server was started in %s, which is no project", s.start.Workspace.Folder)
}

// rootsOf returns one folder for each project among the client's roots, or errNeedsRoots if the client has
// roots and has not sent them with this call.
//
//nolint:staticcheck // the protocol deprecates roots, but clients that start a server elsewhere still rely on them
func rootsOf(call *sdk.CallToolRequest) (folders []string, err error) {
	listed, answered := call.Params.InputResponses[rootsRequest].(*sdk.ListRootsResult)
	if !answered {
		if client := call.ClientCapabilities(); client != nil && client.RootsV2 != nil && call.Params.InputResponses == nil {
			return nil, errNeedsRoots
		}
		return nil, nil
	}
	var tops []string
	for _, root := range listed.Roots {
		folder, ok := folderOf(root.URI)
		if !ok || isHomeOrAbove(folder) {
			continue
		}
		if top := project.Top(folder); !slices.Contains(tops, top) {
			tops, folders = append(tops, top), append(folders, folder)
		}
	}
	return folders, nil
}

// folderOf returns the folder on this machine that a file URI names, if it exists.
func folderOf(uri string) (string, bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
		return "", false
	}
	path := u.Path
	if drive := strings.TrimPrefix(path, "/"); filepath.VolumeName(drive) != "" {
		path = drive
	}
	info, err := os.Stat(path)
	return filepath.Clean(path), err == nil && info.IsDir() && filepath.IsAbs(path)
}

// askForRoots makes the protocol library fetch the client's roots and repeat the call with them, in
// whichever way the client's version of the protocol has for that.
func askForRoots() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsRequest: &sdk.ListRootsParams{}}} //nolint:staticcheck // see rootsOf
}
